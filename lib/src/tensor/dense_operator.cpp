#include <algorithm>
#include <cmath>

#include "cubesvd/base/checked.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/tensor/products.hpp"
#include "cubesvd/tensor/tensor_operator.hpp"
#include "cubesvd/tensor/unfolding.hpp"
#include "tensor/dense_kernels.hpp"
#include "tensor/shape.hpp"
#include "tensor/sparse_kernels.hpp"

namespace cubesvd {
namespace {

class DenseOperator final : public TensorOperator {
 public:
  explicit DenseOperator(const DenseTensor& x) : x_(x), norm_(cubesvd::norm(x)) {
    require_order(x.order());
  }

  [[nodiscard]] const Shape& shape() const override { return x_.shape(); }
  [[nodiscard]] double norm() const override { return norm_; }
  [[nodiscard]] Count entries() const override { return x_.values().size(); }
  [[nodiscard]] bool is_partial() const override { return false; }

  [[nodiscard]] std::unique_ptr<GramOperator> gram(Mode mode,
                                                   const Context& /*context*/) const override {
    return std::make_unique<DenseGram>(unfold(x_, mode));
  }

  [[nodiscard]] DenseTensor project_mode(Mode mode, const Matrix& factor,
                                         const Context& context) const override {
    return times_matrix(x_, mode, transposed(factor), context);
  }

  [[nodiscard]] DenseTensor project(std::span<const Matrix> factors,
                                    const Context& context) const override {
    return project_except(x_, order(), factors, context);
  }

  [[nodiscard]] std::unique_ptr<CpKernel> cp_kernel(const Context& context) const override {
    return dense_cp_kernel(x_, context);
  }

  [[nodiscard]] std::unique_ptr<TuckerKernel> tucker_kernel(const Context& context) const override {
    return dense_tucker_kernel(x_, context);
  }

  [[nodiscard]] std::unique_ptr<ObservedKernel> observed_kernel(
      const Context& /*context*/) const override {
    throw InvalidArgument("a dense tensor has no unknown cells");
  }

  [[nodiscard]] std::unique_ptr<TensorOperator> mapped(const CellMap& map, bool is_partial,
                                                       const Context& context) const override {
    // With NaN as the absent value, zeros become entries too.
    return make_owning_operator(map_entries(to_sparse(x_, context, NAN), map, context), is_partial);
  }
  [[nodiscard]] std::vector<double> sums(Count count, const CellSum& add,
                                         const Context& context) const override {
    return sum_entries(to_sparse(x_, context, NAN), count, add, context);
  }
  [[nodiscard]] Gaps gaps(Mode /*mode*/, const Context& /*context*/) const override { return {}; }

  [[nodiscard]] TensorMemory memory(const Shape& ranks, const Context& /*context*/) const override {
    const double stored = dense_bytes(shape());
    const Mode first = by_shrinkage(shape(), ranks).front();
    return {.stored = stored,
            .gram = stored + stored / std::ranges::min(shape()),
            .projection = 2 * stored * ranks[first] / shape()[first]};
  }

 private:
  const DenseTensor& x_;
  double norm_;
};

}  // namespace

std::unique_ptr<TensorOperator> make_operator(const DenseTensor& x) {
  return std::make_unique<DenseOperator>(x);
}

}  // namespace cubesvd
