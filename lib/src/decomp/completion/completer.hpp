#pragma once

#include <algorithm>

#include "decomp/completion/low_rank.hpp"

namespace cubesvd {

/// Known cells, laid out for sweeps.
struct KnownCells {
  KnownCells(std::unique_ptr<TensorOperator> tensor, const Context& context)
      : x(std::move(tensor)), kernel(x->observed_kernel(context)) {}

  /// Lets the components' softness follow the ridge and the share of the cells that are known.
  [[nodiscard]] Ridge ridge(double weight) const;

  std::unique_ptr<TensorOperator> x;
  std::unique_ptr<ObservedKernel> kernel;
};

/// Components and perhaps offsets, as they stand between sweeps of regularised alternating least
/// squares. The ridge draws each factor row towards the mean row, so a label with few known cells
/// gets an average label's values, and not 0.
class Completer {
 public:
  /// @param pseudo_count if given, there are offsets, each as if it had this many more average
  /// cells.
  Completer(std::unique_ptr<LowRank> components, std::optional<double> pseudo_count,
            bool is_nonnegative);
  Completer(const Completer& other);
  Completer(Completer&&) = default;
  Completer& operator=(Completer&&) = default;

  /// Fits each mode in turn, and returns the squared error on the known cells.
  double sweep(const KnownCells& known, double ridge, const Context& context);
  /// Sweeps until that hardly changes, or `most` times.
  void relax(const KnownCells& known, double ridge, int most, const Context& context);

  /// Gives each entry its value less the model's. It borrows this.
  [[nodiscard]] CellMap residual() const;
  [[nodiscard]] Decomposition finished(double scale, double norm, double fit,
                                       const Context& context) const;

  /// Gives every cell this value, from which the offsets then depart.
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
