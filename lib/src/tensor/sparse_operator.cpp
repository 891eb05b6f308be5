#include "base/parallel.hpp"
#include "cubesvd/base/checked.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "cubesvd/tensor/tensor_operator.hpp"
#include "tensor/entry_tree.hpp"
#include "tensor/fiber_gram.hpp"
#include "tensor/shape.hpp"
#include "tensor/sparse_kernels.hpp"

namespace cubesvd {
namespace {

class SparseOperator final : public TensorOperator {
 public:
  SparseOperator(const SparseTensor& x, bool is_partial,
                 std::unique_ptr<const SparseTensor> owned = {})
      : owned_(std::move(owned)),
        x_(x),
        norm_(cubesvd::norm(x.values())),
        is_partial_(is_partial) {}

  [[nodiscard]] const Shape& shape() const override { return x_.shape(); }
  [[nodiscard]] double norm() const override { return norm_; }
  [[nodiscard]] Count entries() const override { return x_.size(); }
  [[nodiscard]] bool is_partial() const override { return is_partial_; }
  [[nodiscard]] bool has_independent_grams() const override { return true; }

  [[nodiscard]] std::unique_ptr<GramOperator> gram(Mode mode,
                                                   const Context& context) const override {
    require_mode(shape(), mode);
    const ThreadScope threads(context);
    return std::make_unique<FiberGram>(x_, mode);
  }

  [[nodiscard]] DenseTensor project_mode(Mode mode, const Matrix& factor,
                                         const Context& context) const override {
    require_length(shape(), mode, factor.rows());
    Shape projected = shape();
    projected[mode] = narrow<Index>(factor.columns());
    context.require_memory(dense_bytes(projected), "the mode product");
    const std::vector<Count> strides = strides_of(projected);
    const std::vector<Mode> others = other_modes(order(), mode);
    DenseTensor result(std::move(projected));
    for (Count entry = 0; entry < x_.size(); ++entry) {
      Count cell = 0;
      for (const Mode other : others) cell += x_.coordinates(other)[entry] * strides[other];
      for (const double weight : factor.row(x_.coordinates(mode)[entry])) {
        result.values()[cell] += x_.values()[entry] * weight;
        cell += strides[mode];
      }
    }
    return result;
  }

  [[nodiscard]] DenseTensor project(std::span<const Matrix> factors,
                                    const Context& context) const override {
    return sparse_core(x_, factors, context);
  }

  [[nodiscard]] std::unique_ptr<CpKernel> cp_kernel(const Context& context) const override {
    return sparse_cp_kernel(x_, context);
  }

  [[nodiscard]] std::unique_ptr<TuckerKernel> tucker_kernel(const Context& context) const override {
    return sparse_tucker_kernel(x_, context);
  }

  [[nodiscard]] std::unique_ptr<ObservedKernel> observed_kernel(
      const Context& context) const override {
    return sparse_observed_kernel(x_, context);
  }

  [[nodiscard]] std::unique_ptr<TensorOperator> mapped(const CellMap& map, bool is_partial,
                                                       const Context& context) const override {
    return make_owning_operator(map_entries(x_, map, context), is_partial);
  }
  [[nodiscard]] std::vector<double> sums(Count count, const CellSum& add,
                                         const Context& context) const override {
    return sum_entries(x_, count, add, context);
  }
  [[nodiscard]] Gaps gaps(Mode mode, const Context& context) const override {
    return find_gaps(x_, mode, context);
  }

  [[nodiscard]] TensorMemory memory(const Shape& ranks, const Context& context) const override {
    const ThreadScope threads(context);
    return {.stored = entries_memory(order(), x_.size()),
            .gram = FiberGram::memory(x_),
            .projection = sparse_core_memory(x_, ranks),
            .kernel = EntryTree::memory(x_, order() + (is_partial_ ? 2 : 0))};
  }

 private:
  std::unique_ptr<const SparseTensor> owned_;
  const SparseTensor& x_;
  double norm_;
  bool is_partial_;
};

}  // namespace

std::unique_ptr<TensorOperator> make_operator(const SparseTensor& x, bool is_partial) {
  return std::make_unique<SparseOperator>(x, is_partial);
}

std::unique_ptr<TensorOperator> make_owning_operator(SparseTensor x, bool is_partial) {
  auto owned = std::make_unique<const SparseTensor>(std::move(x));
  const SparseTensor& kept = *owned;
  return std::make_unique<SparseOperator>(kept, is_partial, std::move(owned));
}

}  // namespace cubesvd
