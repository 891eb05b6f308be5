#pragma once

#include <cmath>

#include "decomp/completion/completer.hpp"
#include "decomp/completion/hold_out.hpp"

namespace cubesvd {

/// The kind of model to try.
struct ModelKind {
  Form form = Form::cp;
  /// One for each mode. They are 0 for offsets alone.
  Shape ranks;
  /// Set if the model has offsets. See `Completer`.
  std::optional<double> pseudo_count;
};

/// One kind of model at one ridge, fitted once for each cross-validation fold.
struct Trial {
  ModelKind kind;
  double ridge = 0;
  /// The RMSE on the held-out cells.
  double error = INFINITY;
  /// The model of each fold.
  std::vector<Completer> fitted;
};

/// For each fold, fits a model to the known cells outside the fold and measures it on those inside.
class CrossValidation {
 public:
  /// @param x should have values with a mean square near 1. It is borrowed, like the context.
  CrossValidation(const TensorOperator& x, int folds, const DecomposeOptions& options,
                  const Context& context);

  /// The baseline: the held-out RMSE of predicting the mean of the training cells.
  [[nodiscard]] double error_of_mean() const { return error_of_mean_; }
  [[nodiscard]] bool has_held_out_cells() const { return held_cells_ > 0; }

  /// Offsets alone, with the pseudo-count that does best.
  [[nodiscard]] Trial offsets() const;
  /// Follows the regularisation path. The ridge starts high enough to suppress every component, and
  /// falls step by step to `ridge` or, if that is not given, to the least held-out error. Each step
  /// is warm-started from the previous one, which keeps sparse data out of poor local minima.
  [[nodiscard]] Trial ridge_path(const ModelKind& kind, std::optional<double> ridge) const;

 private:
  struct Fold {
    KnownCells known;
    std::unique_ptr<TensorOperator> held;
    double mean = 0;
  };

  [[nodiscard]] Completer start(const ModelKind& kind, Count fold) const;
  /// Continues each fold's model at this ridge, and records the ridge and the held-out error.
  void refit(Trial& trial, double ridge) const;

  const DecomposeOptions& options_;
  const Context& context_;
  std::vector<Fold> folds_;
  double held_cells_ = 0;
  double error_of_mean_ = 0;
  /// The largest norm of a fold's training values, after subtracting their mean.
  double spread_ = 0;
};

/// Components to start from: `factors` if there are any, or else random ones scaled to suit `x`.
[[nodiscard]] std::unique_ptr<LowRank> starting_components(const TensorOperator& x,
                                                           const ModelKind& kind,
                                                           std::vector<Matrix> factors,
                                                           const DecomposeOptions& options,
                                                           Count stream, const Context& context);

}  // namespace cubesvd
