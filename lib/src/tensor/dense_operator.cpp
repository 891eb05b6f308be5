#include <algorithm>

#include "cubesvd/base/checked.hpp"
#include "cubesvd/tensor/products.hpp"
#include "cubesvd/tensor/tensor_operator.hpp"
#include "cubesvd/tensor/unfolding.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

class DenseOperator final : public TensorOperator {
 public:
  explicit DenseOperator(const DenseTensor& x) : x_(x) { require_order(x.order()); }

  [[nodiscard]] const Shape& shape() const override { return x_.shape(); }
  [[nodiscard]] double norm() const override { return cubesvd::norm(x_); }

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
    const std::vector<Mode> modes = by_shrinkage(factor_ranks(shape(), factors));
    DenseTensor core = project_mode(modes[0], factors[modes[0]], context);
    for (const Mode mode : std::span(modes).subspan(1)) {
      core = times_matrix(core, mode, transposed(factors[mode]), context);
    }
    return core;
  }

  [[nodiscard]] TensorMemory memory(const Shape& ranks, const Context& /*context*/) const override {
    const double stored = dense_bytes(shape());
    const Mode first = by_shrinkage(ranks).front();
    return {.stored = stored,
            .gram = stored + stored / std::ranges::min(shape()),
            .projection = 2 * stored * ranks[first] / shape()[first]};
  }

 private:
  // The mode that shrinks most goes first, which keeps every later product small.
  [[nodiscard]] std::vector<Mode> by_shrinkage(const Shape& ranks) const {
    std::vector<Mode> modes = all_modes(order());
    std::ranges::stable_sort(modes, {}, [&](Mode mode) {
      return static_cast<double>(ranks[mode]) / std::max<Index>(shape()[mode], 1);
    });
    return modes;
  }

  const DenseTensor& x_;
};

}  // namespace

std::unique_ptr<TensorOperator> make_operator(const DenseTensor& x) {
  return std::make_unique<DenseOperator>(x);
}

}  // namespace cubesvd
