#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cubesvd/base/types.hpp"
#include "cubesvd/data/label_type.hpp"
#include "cubesvd/data/sources.hpp"
#include "cubesvd/data/time_unit.hpp"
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

/// What rows with the same labels add up to.
enum class Repeats {
  sum,
  /// Every entry is 1.
  count_once,
  mean,
};
inline constexpr std::array<std::string_view, 3> kRepeatsNames{"sum", "count-once", "mean"};

/// How delimited text is written, where the file does not make it plain.
struct TableOptions {
  std::optional<std::string> delimiter;
  /// Whether a row names the columns. It must be said when they are chosen by number.
  std::optional<bool> has_header;
  /// If false, a quote is a character like any other. It must be said when a quoted field spans
  /// lines that could as well be rows.
  std::optional<bool> has_quoting;
  /// Without `delimiter`, this is tried before the usual ones, and wins a tie.
  std::optional<std::string> likely_delimiter;
};

/// A column whose cells hold several labels.
struct ListColumn {
  std::string column;
  /// "json" stands for a JSON array. Brackets around the whole list are never part of a label.
  std::string separator;
};

/// A column of times whose labels are periods. One that is listed with several units gives a mode
/// for each, which is named after the unit.
struct BinnedColumn {
  /// If empty, the column of timestamps.
  std::string column;
  TimeUnit unit = TimeUnit::day;
};

/// The name of the mode that several columns of values become.
inline constexpr const char* kMeasureMode = "measure";

/// How rows become entries. A column is given by its name, in any case, or its number from 1.
struct ColumnOptions {
  /// If empty, the columns must be a user, an item, a tag and perhaps a time. Or else there must be
  /// several `values`, and the number of the row is the first mode.
  std::vector<std::string> modes;
  /// If empty, a cell holds its number of rows, but taggings stay 0 or 1. Several become one more,
  /// last, mode. In a name, `*` stands for any text, and takes the matching columns of numbers.
  std::vector<std::string> values;
  /// The column of timestamps.
  std::optional<std::string> time;
  /// Empty or "auto" for Unix times and ISO 8601; "seconds", "milliseconds", or a pattern such as
  /// "%d/%m/%Y".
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
  /// Of the bins, and of times that have none: such as "Europe/Berlin" or "+05:30". If empty,
  /// bins are in the zone that the times themselves show, or else in UTC.
  std::string time_zone;
  /// Set in a Schema whose first mode is the number of the row, which no column holds.
  bool numbers_rows = false;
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
  /// Set if the input was a table. Nothing is left to recognise: `modes` has each column that
  /// gives labels, and the lists, words, bins and times go by the same names.
  std::optional<ColumnOptions> columns;
  /// What was said of the table's layout.
  TableOptions table;
  Missing missing = Missing::error;
  /// It applies before standardising.
  std::optional<Weight> weight;

  /// How many documents tf-idf counted, for the idf of new terms. It is 0 if that is not known.
  Count documents = 0;

  Repeats repeats = Repeats::sum;
  /// The values showed that they have a decimal comma.
  bool saw_decimal_comma = false;
  /// For each mode, or for none.
  std::vector<LabelType> label_types;

  [[nodiscard]] LabelType label_type(Mode mode) const {
    return mode < label_types.size() ? label_types[mode] : LabelType{};
  }

  /// A model file does not keep these. The source of a model that was loaded is its file.
  Sources sources;
};

}  // namespace cubesvd
