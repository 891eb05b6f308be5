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
  /// The value is unknown. So is every cell that the input leaves out.
  ignore,
};

inline constexpr std::array<std::string_view, 3> kMissingNames{"error", "zero", "ignore"};

/// How rows with the same labels are merged into one entry.
enum class Repeats {
  sum,
  /// Every entry is 1.
  count_once,
  mean,
};
inline constexpr std::array<std::string_view, 3> kRepeatsNames{"sum", "count-once", "mean"};

/// The dialect of delimited text, for when it cannot be detected from the file.
struct TableOptions {
  std::optional<std::string> delimiter;
  /// Whether there is a header row. Required when columns are chosen by number.
  std::optional<bool> has_header;
  /// If false, a quote is an ordinary character. Required when a quoted field spans lines that
  /// could also be read as separate rows.
  std::optional<bool> has_quoting;
  /// If `delimiter` is not set, detection tries this delimiter first, and prefers it on a tie.
  std::optional<std::string> likely_delimiter;
  /// Whether a line such as `,,` or `""` is a row. Otherwise it is skipped, like a blank line.
  bool keeps_empty_rows = false;
};

/// A column whose cells hold several labels.
struct ListColumn {
  std::string column;
  /// "json" stands for a JSON array. Brackets around the whole list are never part of a label.
  std::string separator;
};

/// A column of times that are binned into periods. A column that is listed with several units gives
/// one mode for each unit, named after that unit.
struct BinnedColumn {
  /// If empty, the column of timestamps is binned.
  std::string column;
  TimeUnit unit = TimeUnit::day;
};

/// The name of the mode that several columns of values become.
inline constexpr const char* kMeasureMode = "measure";

/// How rows become entries. A column is given by its name, in any case, or its number from 1.
struct ColumnOptions {
  /// The columns that become modes. If empty, the table must be one of two kinds. Either its
  /// columns are a user, an item, a tag and perhaps a time; or there are several `values`, and the
  /// row number becomes the first mode.
  std::vector<std::string> modes;
  /// The columns of values. If empty, a cell's value is its number of rows, but taggings stay 0 or
  /// 1. Several columns become an extra, last mode. In a name, `*` is a wildcard that selects the
  /// matching numeric columns.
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
  /// '.' or ','. The other character is then the thousands separator.
  std::optional<char> decimal_mark;
  bool keep_case = false;

  // Each column in `lists`, `words` and `bins` is a mode. If `modes` does not name the column, its
  // mode comes after those in `modes`.
  std::vector<ListColumn> lists;
  /// Free text. A word counts as often as it occurs.
  std::vector<std::string> words;
  std::vector<BinnedColumn> bins;

  WordRules word_rules;
  /// The words to leave out. The default is the stop words of the language in `word_rules`.
  std::optional<std::vector<std::string>> stop_words;
  /// The time zone of the bins, and of times that are written without a zone, such as
  /// "Europe/Berlin" or "+05:30". If empty, bins use the zone that the times show, or else UTC.
  std::string time_zone;
  /// Set in a Schema whose first mode is the number of the row, which no column holds.
  bool numbers_rows = false;
};

enum class Weight {
  /// 1 for each value that is not 0.
  binary,
  /// ln(1 + |v|), with the sign of v.
  log,
  /// v ln(documents / documents with the term). The terms are the mode of words, or else the mode
  /// of tags, or else the last mode. A document is a combination of labels in the other modes.
  tfidf,
};

inline constexpr std::array<std::string_view, 3> kWeightNames{"binary", "log", "tfidf"};

/// How rows became cells. A data set and its model keep this, to treat new rows in the same way and
/// to return values in the user's units. The statistics that were fitted for each label (idf, mean
/// and standard deviation) are in the LabelDetails of the label's mode.
struct Schema {
  /// False for a model file of format 1, which stored only the word rules, the idf and `missing`.
  bool is_recorded = true;
  /// Set if the input was a table. The options are fully resolved, with nothing left to detect:
  /// `modes` names every column of labels, and the lists, words, bins and time use the same names.
  std::optional<ColumnOptions> columns;
  /// The layout options that the user gave for the table.
  TableOptions table;
  Missing missing = Missing::error;
  /// The weighting, which is applied before standardising.
  std::optional<Weight> weight;

  /// The number of documents that tf-idf counted, needed for the idf of new terms. 0 if unknown.
  Count documents = 0;

  Repeats repeats = Repeats::sum;
  /// Whether a decimal comma was detected in the values.
  bool saw_decimal_comma = false;
  /// Either empty, or one type for each mode.
  std::vector<LabelType> label_types;

  [[nodiscard]] LabelType label_type(Mode mode) const {
    return mode < label_types.size() ? label_types[mode] : LabelType{};
  }

  /// Not stored in a model file. The source of a loaded model is the model file itself.
  Sources sources;
};

}  // namespace cubesvd
