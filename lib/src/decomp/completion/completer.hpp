#pragma once

#include <algorithm>

#include "decomp/completion/low_rank.hpp"

namespace cubesvd {

/// Known cells, laid out for sweeps.
struct KnownCells {
  KnownCells(std::unique_ptr<TensorOperator> tensor, const Context& context)
      : x(std::move(tensor)), kernel(x->observed_kernel(context)) {}

  /// The penalty of this weight, with an epsilon that suits the weight and the share of known
  /// cells.
  [[nodiscard]] Ridge ridge(double weight) const;

  std::unique_ptr<TensorOperator> x;
  std::unique_ptr<ObservedKernel> kernel;
};

/// The state of regularised alternating least squares: low-rank components, and optionally offsets.
/// The ridge shrinks each factor row towards the mean row, so a label with few known cells gets an
/// average label's values rather than 0.
class Completer {
 public:
  /// @param pseudo_count if given, the model has offsets. Each is shrunk as if its label had this
  /// many more cells with the average offset.
  Completer(std::unique_ptr<LowRank> components, std::optional<double> pseudo_count,
            bool is_nonnegative);
  Completer(const Completer& other);
  Completer(Completer&&) = default;
  Completer& operator=(Completer&&) = default;

  /// Fits each mode in turn, and returns the squared error on the known cells.
  double sweep(const KnownCells& known, double ridge, const Context& context);
  /// Sweeps until the squared error hardly changes, at most `most` times.
  void sweep_until_stable(const KnownCells& known, double ridge, int most, const Context& context);

  /// A map from an entry to its value less the model's. The map borrows this object.
  [[nodiscard]] CellMap residual() const;
  [[nodiscard]] Decomposition to_decomposition(double scale, double norm, double fit,
                                               const Context& context) const;

  /// Starts the offsets so that they predict `mean` in every cell.
  void start_offsets_at(double mean) { std::ranges::fill(offsets_.at(0), mean); }
  void replace_components(std::unique_ptr<LowRank> components) {
    components_ = std::move(components);
  }

 private:
  double fit_mode(const KnownCells& known, Mode mode, Ridge ridge);

  std::unique_ptr<LowRank> components_;
  Offsets offsets_;
  double pseudo_count_;
  bool is_nonnegative_;
};

}  // namespace cubesvd
