#pragma once

#include "cubesvd/decomp/decompose.hpp"

// The cells and slices that the rest of the data explains worst.
namespace cubesvd {

struct OutlierOptions {
  /// The method is "cp" or "hooi" for measurements, and "poisson" for counts. If none is named,
  /// sparse data without negative values is taken for counts. The rank is at most 10 by default.
  DecomposeOptions model;
  /// How many cells, and how many slices.
  Count listed = 10;
};

struct OutlyingCell {
  Shape cell;
  double value = 0;
  /// By a model that never saw this cell.
  double expected = 0;
  /// How many times the usual error of such a cell lies between the two.
  double score = 0;
};

struct OutlyingSlice {
  Mode mode = 0;
  Index index = 0;
  /// If the values have several units: the one that fits worst, which the next two are of.
  std::optional<Index> unit;
  /// The sum of counts, or the mean of measurements.
  double value = 0;
  double expected = 0;
  /// Its error per cell, as a multiple of that of its mode's median slice.
  double score = 0;
};

struct Outliers {
  std::string method;
  Shape ranks;
  /// Worst first.
  std::vector<OutlyingCell> cells;
  std::vector<OutlyingSlice> slices;
};

/// How a tensor's values relate to the user's.
struct ValueUnits {
  /// The mode along which they have different units, if any.
  std::optional<Mode> mode;
  CellMap to_user = [](std::span<const Index>, double value) { return value; };
};

/// Noise seldom reaches this score.
inline constexpr double kPlainOutlierScore = 5;
inline constexpr Count kLeastEntriesForOutliers = 10;

/// @param is_partial whether a cell without an entry is unknown.
/// @throws DataError if there are too few entries, and what `decompose` throws.
[[nodiscard]] Result<Outliers> find_outliers(const SparseTensor& x, bool is_partial,
                                             const OutlierOptions& options = {},
                                             const Context& context = {},
                                             const ValueUnits& units = {});

/// `find_outliers` checks this too. Call it first to fail before the data is read.
/// @throws InvalidArgument if the method cannot serve, or would ignore an option.
void require_valid(const OutlierOptions& options, bool is_partial);

}  // namespace cubesvd
