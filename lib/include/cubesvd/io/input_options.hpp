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
  /// The default is the encoding of the main input.
  std::optional<std::string> encoding;
  /// If set, it is borrowed and read in place of `path`.
  BatchSource* rows = nullptr;
  /// Whether the file is known to be a plain list. If false, its lines decide whether it is one.
  bool is_list = false;
};

struct InputOptions {
  Format format = Format::automatic;
  /// An iconv name. If empty, text is UTF-8. A byte order mark overrules it.
  std::string encoding;
  TableOptions table;
  ColumnOptions columns;
  Missing missing = Missing::error;

  // These steps are applied after reading, in this order.
  /// Keeps this many of each mode's most frequent labels.
  std::optional<Count> top;
  /// Keeps the post-core at this level: the users, items and tags in at least this many posts.
  std::optional<Count> core;
  std::optional<Weight> weight;
  /// The mode whose slices get the mean 0 and the variance 1.
  std::optional<std::string> standardize;
  std::vector<NamesFile> names;

  /// How repeated cells are merged. The default is the mean under `Missing::ignore`, and otherwise
  /// the sum.
  std::optional<Repeats> aggregate;
  /// If true, a negative value is an error.
  bool needs_counts = false;
  /// Whether to keep a table's rows as events, which training and splitting use. By default they
  /// are kept if `columns.time` names a column.
  std::optional<bool> keeps_events;
};

}  // namespace cubesvd
