#pragma once

#include <string_view>

#include "cubesvd/base/options.hpp"
#include "cubesvd/decomp/decomposition.hpp"
#include "cubesvd/tensor/tensor_operator.hpp"

namespace cubesvd {

/// For each mode, a number for each of its slices.
using SliceLosses = std::vector<std::vector<double>>;

/// The loss that a method minimises. It serves either form.
struct Objective {
  std::string_view name;

  /// Gives the rows of `factor` past the model's own the least loss on `slices`, with all else
  /// fixed. `settings` are those of the method, and hold "missing" if absent cells are unknown, and
  /// "noise" if a row is then to be drawn towards the others, as far as values with that error
  /// allow.
  void (*fit_rows)(const Decomposition& model, const SparseTensor& slices, Mode mode,
                   const Settings& settings, Matrix& factor, const Context& context);

  /// The loss in each slice, for `x` and the model both divided by `scale`.
  SliceLosses (*slice_losses)(const SparseTensor& x, bool is_partial, const Decomposition& model,
                              double scale);
  /// The fit that a total of those losses amounts to.
  double (*fit_for)(const SparseTensor& x, double loss, double scale);
  /// How badly a model of nine tenths of the data foretells `tenth`, the rest of it.
  double (*held_out_error)(const TensorOperator& tenth, const Decomposition& model,
                           const Context& context);
  /// The values must be counts. Each factor column then sums to 1, and a weight is a number of
  /// events.
  bool counts_events = false;
};

/// Σ (x - m)² over the known cells, where m is the model's value.
extern const Objective kLeastSquares;

/// Σ m - x ln m over all cells. The fit is the share of the deviance of a constant that is
/// explained.
extern const Objective kPoisson;

/// Adds a factor row for each index of `more` that is past the model's shape: the row that fits
/// its slice best, with all else fixed. Only entries that are new in exactly one mode are used.
/// @throws InvalidArgument if `more` is of another order, or smaller in some mode.
[[nodiscard]] Decomposition fold_in(const Decomposition& model, const SparseTensor& more,
                                    const Objective& objective = kLeastSquares,
                                    const Settings& settings = {}, const Context& context = {});

}  // namespace cubesvd
