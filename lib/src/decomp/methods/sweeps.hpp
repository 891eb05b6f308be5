#pragma once

#include "cubesvd/base/report.hpp"
#include "cubesvd/decomp/stopping.hpp"
#include "cubesvd/tensor/tensor_operator.hpp"

namespace cubesvd {

/// ‖X‖, or 1 if X is zero.
/// @throws DataError if it is not finite.
[[nodiscard]] double scale_of(const TensorOperator& x);

/// The fit of a model whose squared error is this share of ‖X‖².
[[nodiscard]] double fit_for_loss(double lost);

/// @throws InvalidArgument if a value is out of range.
void require_valid(const Stopping& stopping);

struct Swept {
  double fit = 0;
  /// The sweep reached that fit, and was then undone.
  bool is_undone = false;
};

/// Takes the fit after the last sweep, if there was one.
using Sweep = std::function<Swept(std::optional<double>)>;

/// For a sweep that also weighs unknown cells, and so may give up some fit on the known ones.
template <class State, class Step>
Swept undone_if_worse(State& state, std::optional<double> fit, const Step& step) {
  State before = state;
  const double next = step();
  if (!fit || next >= *fit) return {next};
  state = std::move(before);
  return {next, true};
}

/// Calls `sweep` until `stopping` says to end.
[[nodiscard]] Report run_sweeps(const TensorOperator& x, const Stopping& stopping,
                                std::string_view title, const Sweep& sweep, const Context& context);

}  // namespace cubesvd
