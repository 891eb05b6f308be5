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

/// Takes the fit after the last sweep, if there was one, and returns the new fit.
using Sweep = std::function<double(std::optional<double>)>;

/// For a sweep that also weighs unknown cells, and so may give up some fit on the known ones.
template <class State, class Step>
double undone_if_worse(State& state, std::optional<double> fit, const Step& step) {
  State before = state;
  const double next = step();
  if (!fit || next >= *fit) return next;
  state = std::move(before);
  return *fit;
}

/// Calls `sweep` until `stopping` says to end.
[[nodiscard]] Report run_sweeps(const TensorOperator& x, const Stopping& stopping,
                                std::string_view title, const Sweep& sweep, const Context& context);

}  // namespace cubesvd
