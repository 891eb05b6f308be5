#pragma once

#include <string_view>

#include "cubesvd/base/report.hpp"
#include "cubesvd/decomp/decomposition.hpp"
#include "cubesvd/tensor/tensor_operator.hpp"

namespace cubesvd {

/// For each mode, a number for each of its slices.
using SliceLosses = std::vector<std::vector<double>>;

/// How the factor row of a new label is fitted.
struct RowFitting {
  bool is_nonnegative = false;
  /// Whether a cell without an entry is unknown. Otherwise it is 0.
  bool is_partial = false;
  /// For partial data: the typical error of a value. If it is given, a row with few known cells is
  /// shrunk towards the mean of the known rows.
  std::optional<double> noise;
};

struct DecomposeOptions;

/// The loss that a method minimises, for Tucker and CP models alike.
struct Objective {
  std::string_view name;

  /// Fold-in: fits the new rows of `factor`, which follow the model's own, to `slices`. All else
  /// stays fixed.
  void (*fit_rows)(const Decomposition& model, const SparseTensor& slices, Mode mode,
                   const RowFitting& fitting, Matrix& factor, const Context& context);

  /// The loss in each slice, for `x` and the model both divided by `scale`.
  SliceLosses (*slice_losses)(const SparseTensor& x, bool is_partial, const Decomposition& model,
                              double scale);
  /// Converts a sum of `slice_losses` into a fit.
  double (*fit_for)(const SparseTensor& x, double loss, double scale);
  /// The error on the held-out `tenth` of the data, of a model fitted to the other nine tenths.
  double (*held_out_error)(const TensorOperator& tenth, const Decomposition& model,
                           const Context& context);
  /// Minimises this loss over the known cells of a partial tensor. It is null if the loss needs a
  /// value in every cell. `start` is empty, or holds factors for a warm start.
  Result<Decomposition> (*complete)(const TensorOperator& x, Form form,
                                    const DecomposeOptions& options, const Context& context,
                                    std::vector<Matrix> start) = nullptr;
  /// The values must be counts. Each factor column then sums to 1, and a weight is a number of
  /// events.
  bool counts_events = false;
};

/// Σ (x - m)² over the known cells, where m is the model's value.
extern const Objective kLeastSquares;

/// Σ m - x ln m over all cells. The fit is the share of a constant model's deviance that the model
/// explains.
extern const Objective kPoisson;

/// Adds a factor row for each index of `more` that is past the model's shape: the row that fits
/// its slice best, with all else fixed. Only entries that are new in exactly one mode are used.
/// @throws InvalidArgument if `more` is of another order, or smaller in some mode.
[[nodiscard]] Decomposition fold_in(const Decomposition& model, const SparseTensor& more,
                                    const Objective& objective = kLeastSquares,
                                    const RowFitting& fitting = {}, const Context& context = {});

}  // namespace cubesvd
