#pragma once

#include <memory>
#include <span>

#include "cubesvd/spectral/gram_operator.hpp"
#include "cubesvd/tensor/sparse_tensor.hpp"

namespace cubesvd {

/// The bytes that a tensor holds, and that its operations need on top.
struct TensorMemory {
  double stored = 0;
  /// For the Gram operator of its longest mode.
  double gram = 0;
  /// For `project`, the core included.
  double projection = 0;
};

/// All that a decomposition may know of a tensor. Algorithms are written once, against this.
class TensorOperator {
 public:
  TensorOperator() = default;
  TensorOperator(const TensorOperator&) = delete;
  TensorOperator& operator=(const TensorOperator&) = delete;
  virtual ~TensorOperator() = default;

  [[nodiscard]] virtual const Shape& shape() const = 0;
  [[nodiscard]] Mode order() const { return shape().size(); }
  [[nodiscard]] virtual double norm() const = 0;

  /// The Gram operator of the unfolding along `mode`.
  [[nodiscard]] virtual std::unique_ptr<GramOperator> gram(Mode mode,
                                                           const Context& context) const = 0;

  /// X ×ₙ factorᵀ along one mode.
  [[nodiscard]] virtual DenseTensor project_mode(Mode mode, const Matrix& factor,
                                                 const Context& context) const = 0;

  /// The core, X ×₁ U₁ᵀ ×₂ U₂ᵀ …
  [[nodiscard]] virtual DenseTensor project(std::span<const Matrix> factors,
                                            const Context& context) const = 0;

  [[nodiscard]] virtual TensorMemory memory(const Shape& ranks, const Context& context) const = 0;
};

/// The operator of a tensor in memory. It borrows `x`, which must outlive it.
[[nodiscard]] std::unique_ptr<TensorOperator> make_operator(const SparseTensor& x);
/// @throws InvalidArgument if the order is not from 2 to 12.
[[nodiscard]] std::unique_ptr<TensorOperator> make_operator(const DenseTensor& x);
void make_operator(const SparseTensor&& temporary) = delete;
void make_operator(const DenseTensor&& temporary) = delete;

}  // namespace cubesvd
