#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cubesvd/base/types.hpp"
#include "cubesvd/data/schema.hpp"
#include "cubesvd/io/input.hpp"

namespace cubesvd {

enum class Format { automatic, table, tns, sptensor, matrix_market, npy, documents };

inline constexpr std::array<std::string_view, 7> kFormatNames{
    "auto", "table", "tns", "sptensor", "mtx", "npy", "documents"};

/// A table with labels of one mode and their display names. For a mode whose labels count from 1,
/// it may be a list in which line n names label n.
struct NamesFile {
  [[nodiscard]] Input input() const { return rows != nullptr ? Input(*rows) : Input(path); }

  std::string mode;
  std::string path;
  /// If not given, that of the input.
  std::optional<std::string> encoding;
  /// If set, it is borrowed and read in place of `path`.
  BatchSource* rows = nullptr;
  /// Whether it is known to be a list. If not, its lines must show that.
  bool is_list = false;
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

  /// For repeated cells. If not given, values are averaged under `Missing::ignore`, and else
  /// summed.
  std::optional<Repeats> aggregate;
  /// A negative value is then an error.
  bool needs_counts = false;
  /// Whether to keep a table's rows as events, which training and splitting use. By default they
  /// are kept if `columns.time` names a column.
  std::optional<bool> keeps_events;
};

}  // namespace cubesvd
