#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cubesvd/base/types.hpp"
#include "cubesvd/data/words.hpp"

namespace cubesvd {

/// What an empty or NaN value means.
enum class Missing {
  error,
  zero,
  /// It is not known, and nor is any cell that the input leaves out.
  ignore,
};

inline constexpr std::array<std::string_view, 3> kMissingNames{"error", "zero", "ignore"};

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

inline constexpr std::array<std::string_view, 4> kTimeUnitNames{"hour", "day", "month", "year"};

/// A column of times whose labels are periods in UTC, such as "2010-03" for a month.
struct BinnedColumn {
  /// If empty, the column of timestamps.
  std::string column;
  TimeUnit unit = TimeUnit::day;
};

/// The name of the mode that several columns of values become.
inline constexpr const char* kMeasureMode = "measure";

/// How rows become entries. A column is given by its name, in any case, or its number from 1.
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

enum class Weight {
  /// 1 for each value that is not 0.
  binary,
  /// ln(1 + |v|), with the sign of v.
  log,
  /// v ln(documents / documents with the term). The terms are the mode of words, or of tags, or
  /// else the last. A document is a combination of labels in the other modes.
  tfidf,
};

inline constexpr std::array<std::string_view, 3> kWeightNames{"binary", "log", "tfidf"};

/// How rows became cells. A data set and its model keep this, to treat new rows alike and to give
/// values back in the user's units. What was fitted for each label, its idf and its mean and
/// deviation, is in the LabelDetails of its mode.
struct Schema {
  /// False for a model from format 1, which kept only the rules for words, the idf and `missing`.
  bool is_recorded = true;
  /// Set if the input was a table. Nothing is left to recognise: `modes` has a column for each
  /// mode but that of several values, and the lists, words, bins and times go by the same names.
  std::optional<ColumnOptions> columns;
  /// What was said of the table's layout.
  TableOptions table;
  Missing missing = Missing::error;
  /// It applies before standardising.
  std::optional<Weight> weight;

  /// How many documents tf-idf counted, for the idf of new terms. It is 0 if that is not known.
  Count documents = 0;

  /// The bins of a mode whose labels are periods.
  [[nodiscard]] std::optional<TimeUnit> time_unit(Mode mode) const {
    if (!columns || mode >= columns->modes.size()) return std::nullopt;
    for (const BinnedColumn& bin : columns->bins) {
      if (bin.column == columns->modes[mode]) return bin.unit;
    }
    return std::nullopt;
  }
};

}  // namespace cubesvd
