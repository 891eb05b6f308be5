#pragma once

#include <memory>
#include <span>

#include "cubesvd/spectral/gram_operator.hpp"
#include "cubesvd/tensor/kernels.hpp"
#include "cubesvd/tensor/sparse_tensor.hpp"

namespace cubesvd {

/// The bytes that a tensor holds, and that its operations need on top.
struct TensorMemory {
  double stored = 0;
  /// For the Gram operator of its longest mode.
  double gram = 0;
  /// For `project`, the core included.
  double projection = 0;
  /// For any one kernel.
  double kernel = 0;
};

/// Statistics of the gaps along one mode, summed over all fibers. A gap is a run of empty cells
/// between two entries of a fiber.
struct Gaps {
  /// The number of entries in the tensor.
  double entries = 0;
  /// The sum of the gaps' lengths, and the sum of their squared lengths.
  double cells = 0;
  double squares = 0;
  /// What `squares` would be if each fiber's entries were spread at random.
  double squares_by_chance = 0;
};

/// The interface through which a decomposition reads a tensor, so that each algorithm is written
/// once for every kind of storage.
class TensorOperator {
 public:
  TensorOperator() = default;
  TensorOperator(const TensorOperator&) = delete;
  TensorOperator& operator=(const TensorOperator&) = delete;
  virtual ~TensorOperator() = default;

  [[nodiscard]] virtual const Shape& shape() const = 0;
  [[nodiscard]] Mode order() const { return shape().size(); }
  [[nodiscard]] virtual double norm() const = 0;
  /// The number of stored values.
  [[nodiscard]] virtual Count entries() const = 0;
  /// Whether a cell without an entry is unknown. Even then, every operation except
  /// `observed_kernel` treats such a cell as 0.
  [[nodiscard]] virtual bool is_partial() const = 0;

  /// Whether the Gram operators of several modes may be applied at the same time, and are small.
  [[nodiscard]] virtual bool has_independent_grams() const { return false; }
  /// The Gram operator of the unfolding along `mode`.
  [[nodiscard]] virtual std::unique_ptr<GramOperator> gram(Mode mode,
                                                           const Context& context) const = 0;

  /// X ×ₙ factorᵀ along one mode.
  [[nodiscard]] virtual DenseTensor project_mode(Mode mode, const Matrix& factor,
                                                 const Context& context) const = 0;

  /// The core, X ×₁ U₁ᵀ ×₂ U₂ᵀ …
  [[nodiscard]] virtual DenseTensor project(std::span<const Matrix> factors,
                                            const Context& context) const = 0;

  [[nodiscard]] virtual std::unique_ptr<CpKernel> cp_kernel(const Context& context) const = 0;
  [[nodiscard]] virtual std::unique_ptr<TuckerKernel> tucker_kernel(
      const Context& context) const = 0;
  /// @throws InvalidArgument if the tensor is dense.
  [[nodiscard]] virtual std::unique_ptr<ObservedKernel> observed_kernel(
      const Context& context) const = 0;

  /// A sparse tensor of the same shape, with the entries that `map` gives.
  [[nodiscard]] virtual std::unique_ptr<TensorOperator> mapped(const CellMap& map, bool is_partial,
                                                               const Context& context) const = 0;
  /// Calls `add` for every entry, and returns the `count` sums that it accumulates.
  [[nodiscard]] virtual std::vector<double> sums(Count count, const CellSum& add,
                                                 const Context& context) const = 0;
  [[nodiscard]] virtual Gaps gaps(Mode mode, const Context& context) const = 0;

  [[nodiscard]] virtual TensorMemory memory(const Shape& ranks, const Context& context) const = 0;
};

/// The operator of a tensor in memory. It borrows `x`, which must outlive it.
[[nodiscard]] std::unique_ptr<TensorOperator> make_operator(const SparseTensor& x,
                                                            bool is_partial = false);
[[nodiscard]] std::unique_ptr<TensorOperator> make_owning_operator(SparseTensor x,
                                                                   bool is_partial = false);
/// @throws InvalidArgument if the order is not from 2 to 12.
[[nodiscard]] std::unique_ptr<TensorOperator> make_operator(const DenseTensor& x);
void make_operator(const SparseTensor&& temporary, bool is_partial = false) = delete;
void make_operator(const DenseTensor&& temporary) = delete;

}  // namespace cubesvd
