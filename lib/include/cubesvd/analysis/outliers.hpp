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
  /// The prediction of a model that never saw this cell.
  double expected = 0;
  /// A robust z-score: the residual, in standard deviations of the residuals of comparable cells.
  double score = 0;
};

struct OutlyingSlice {
  Mode mode = 0;
  Index index = 0;
  /// If the values have several units: the unit that fits worst. `value` and `expected` refer to
  /// it.
  std::optional<Index> unit;
  /// The sum of counts, or the mean of measurements.
  double value = 0;
  double expected = 0;
  /// The slice's error per cell, as a multiple of that of its mode's median slice.
  double score = 0;
};

struct Outliers {
  std::string method;
  Shape ranks;
  /// Worst first.
  std::vector<OutlyingCell> cells;
  std::vector<OutlyingSlice> slices;
};

/// How to convert a tensor's values back to the user's units.
struct ValueUnits {
  /// The mode along which the values have different units, if any.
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
/// @throws InvalidArgument if the method cannot find outliers, or would ignore an option.
void require_valid(const OutlierOptions& options, bool is_partial);

}  // namespace cubesvd
