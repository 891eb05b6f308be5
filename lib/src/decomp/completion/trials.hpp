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
  std::optional<double> pseudo_count;
};

struct Trial {
  ModelKind kind;
  double ridge = 0;
  /// The RMSE on the held-out cells.
  double error = INFINITY;
  /// The model of each fold.
  std::vector<Completer> fitted;
};

/// Fits models to all known cells but a fold's, and measures them on the fold.
class Validation {
 public:
  /// @param x whose values should have a mean square near 1. It is borrowed, like the context.
  Validation(const TensorOperator& x, int folds, const DecomposeOptions& options,
             const Context& context);

  /// The RMSE of the mean on the same cells.
  [[nodiscard]] double error_of_mean() const { return error_of_mean_; }
  [[nodiscard]] bool holds_cells() const { return held_cells_ > 0; }

  /// Offsets alone, with the pseudo-count that does best.
  [[nodiscard]] Trial offsets() const;
  /// Lowers the ridge step by step, from where it leaves no component, to `ridge` or else to where
  /// the error is least. Each step starts from the last, which keeps thin data out of poor minima.
  [[nodiscard]] Trial along_ridges(const ModelKind& kind, std::optional<double> ridge) const;

 private:
  struct Fold {
    KnownCells known;
    std::unique_ptr<TensorOperator> held;
    double mean = 0;
  };

  [[nodiscard]] Completer start(const ModelKind& kind, Count fold) const;
  void relax(Trial& trial, double ridge) const;

  const DecomposeOptions& options_;
  const Context& context_;
  std::vector<Fold> folds_;
  double held_cells_ = 0;
  double error_of_mean_ = 0;
  double spread_ = 0;
};

/// Components to start from: `factors` if there are any, or else ones that suit `x`.
[[nodiscard]] std::unique_ptr<LowRank> starting_components(const TensorOperator& x,
                                                           const ModelKind& kind,
                                                           std::vector<Matrix> factors,
                                                           const DecomposeOptions& options,
                                                           Count stream, const Context& context);

}  // namespace cubesvd
