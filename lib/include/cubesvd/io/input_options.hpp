#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cubesvd/base/types.hpp"
#include "cubesvd/data/weighting.hpp"
#include "cubesvd/data/words.hpp"

namespace cubesvd {

enum class Format { automatic, table, tns, sptensor, matrix_market, npy };

/// What an empty or NaN value means.
enum class Missing {
  error,
  zero,
  /// It is not known, and nor is any cell that the input leaves out.
  ignore,
};

/// How delimited text is written, where the file does not make it plain.
struct TableOptions {
  std::optional<std::string> delimiter;
  /// Whether a row names the columns. It must be said when they are chosen by number.
  std::optional<bool> has_header;
  /// If false, a quote is a character like any other.
  bool has_quoting = true;
};

/// A column whose cells hold several labels.
struct ListColumn {
  std::string column;
  std::string separator;
};

enum class TimeUnit { hour, day, month, year };

/// A column of times whose labels are periods in UTC, such as "2010-03" for a month.
struct BinnedColumn {
  /// If empty, the column of timestamps.
  std::string column;
  TimeUnit unit = TimeUnit::day;
};

/// How records become entries. A column is given by its name, in any case, or its number from 1.
struct ColumnOptions {
  /// If empty, the columns must be a user, an item, a tag and perhaps a time.
  std::vector<std::string> modes;
  /// If empty, each distinct row counts 1. Several become one more, last, mode.
  std::vector<std::string> values;
  /// The column of timestamps.
  std::optional<std::string> time;
  /// Empty for Unix times and ISO 8601; "seconds", "milliseconds", or a pattern for strptime.
  std::string time_format;
  /// The modes become user, item and tag, in this order, whatever their names.
  bool are_taggings = false;
  /// For taggings without `time`: read a column that is named like one of timestamps.
  bool finds_time = true;
  /// '.' or ','. The other then separates thousands.
  std::optional<char> decimal_mark;
  bool keep_case = false;

  // Each of these columns is a mode. One that `modes` leaves out goes after those.
  std::vector<ListColumn> lists;
  /// Free text. A word counts as often as it occurs.
  std::vector<std::string> words;
  std::vector<BinnedColumn> bins;

  WordRules word_rules;
  /// The words to leave out. If not given, those of the language.
  std::optional<std::vector<std::string>> stop_words;
};

/// A table with labels of one mode and their display names.
struct NamesFile {
  std::string mode;
  std::string path;
  /// If not given, that of the input.
  std::optional<std::string> encoding;
};

struct InputOptions {
  Format format = Format::automatic;
  /// An iconv name. If empty, text is UTF-8. A byte order mark overrules it.
  std::string encoding;
  TableOptions table;
  ColumnOptions columns;
  Missing missing = Missing::error;

  // These apply to what was read, in this order.
  /// Keep each mode's most frequent labels, and then the post-core at this level.
  std::optional<Count> top;
  std::optional<Count> core;
  std::optional<Weight> weight;
  /// The mode whose slices get the mean 0 and the variance 1.
  std::optional<std::string> standardize;
  std::vector<NamesFile> names;
};

}  // namespace cubesvd
