#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cubesvd/base/types.hpp"
#include "cubesvd/data/schema.hpp"

namespace cubesvd {

enum class Format { automatic, table, tns, sptensor, matrix_market, npy };

inline constexpr std::array<std::string_view, 6> kFormatNames{"auto",     "table", "tns",
                                                              "sptensor", "mtx",   "npy"};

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

  /// For repeated cells. If not given, values are averaged under `Missing::ignore`, and else
  /// summed.
  std::optional<Repeats> aggregate;
  /// A negative value is then an error.
  bool needs_counts = false;
};

}  // namespace cubesvd
