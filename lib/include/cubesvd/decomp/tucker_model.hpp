#pragma once

#include <optional>
#include <span>
#include <vector>

#include "cubesvd/base/context.hpp"
#include "cubesvd/linalg/matrix.hpp"
#include "cubesvd/tensor/dense_tensor.hpp"

namespace cubesvd {

/// The tensor core ×₁ U₁ ×₂ U₂ …, which is never formed unless it is asked for.
class TuckerModel {
 public:
  /// @throws InvalidArgument unless each mode of the core has a factor with as many columns.
  TuckerModel(DenseTensor core, std::vector<Matrix> factors);

  [[nodiscard]] Mode order() const { return core_.order(); }
  [[nodiscard]] Shape shape() const;
  [[nodiscard]] const Shape& ranks() const { return core_.shape(); }
  [[nodiscard]] const DenseTensor& core() const { return core_; }
  /// One row per index of the mode, and one column per component.
  [[nodiscard]] const Matrix& factor(Mode mode) const { return factors_.at(mode); }
  [[nodiscard]] std::span<const Matrix> factors() const { return factors_; }

  bool operator==(const TuckerModel&) const = default;

 private:
  DenseTensor core_;
  std::vector<Matrix> factors_;
};

/// For each mode, one index, or nothing to take the whole mode.
using Selection = std::vector<std::optional<Index>>;

/// One cell of the approximation.
/// @throws InvalidArgument if the cell is outside the model.
[[nodiscard]] double value_at(const TuckerModel& model, std::span<const Index> cell);

/// A fiber, a slice or any other part of the approximation. The result has only the modes that
/// `selection` takes whole.
/// @throws InvalidArgument if the selection is outside the model.
/// @throws LimitExceeded if the result is over the memory budget.
[[nodiscard]] DenseTensor reconstruct(const TuckerModel& model, const Selection& selection,
                                      const Context& context = {});

/// The whole approximation.
[[nodiscard]] DenseTensor reconstruct(const TuckerModel& model, const Context& context = {});

}  // namespace cubesvd
