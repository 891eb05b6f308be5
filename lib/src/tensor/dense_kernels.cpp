#include "tensor/dense_kernels.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "cubesvd/base/checked.hpp"
#include "cubesvd/tensor/products.hpp"
#include "cubesvd/tensor/unfolding.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

class DenseCp final : public CpKernel {
 public:
  DenseCp(const DenseTensor& x, Context context) : x_(x), context_(std::move(context)) {}

  // One dgemm contracts either the modes before `mode` or those after it, whichever have more
  // cells. The partial result is small, and plain loops contract the remaining modes.
  void mttkrp(Mode mode, std::span<const Matrix> factors, std::span<double> out) const override {
    require_mttkrp(x_.shape(), mode, factors, out.size());
    const ThreadScope threads(context_);
    const Count size = x_.shape()[mode];
    const Count rank = factors[0].columns();
    const Count before = cell_count(std::span(x_.shape()).first(mode));
    const Count after = cell_count(std::span(x_.shape()).subspan(mode + 1));
    context_.require_memory(
        dense_bytes(x_.shape()) +
            dense_bytes(2 * (before + after) + size * std::min(before, after), rank),
        "CP", "lower the rank");
    const Matrix left = khatri_rao(factors.first(mode), rank);
    const Matrix right = khatri_rao(factors.subspan(mode + 1), rank);
    const double* cells = x_.values().data();
    const bool contracts_right = after >= before;
    const Matrix contracted = contracts_right
                                  ? multiply({cells, before * size, after}, right)
                                  : multiply(transposed({cells, before, size * after}), left);
    const Matrix& rest = contracts_right ? left : right;
    std::ranges::fill(out, 0.0);
    for (Count i = 0; i < size; ++i) {
      for (Count j = 0; j < rest.rows(); ++j) {
        const auto row = contracted.row(contracts_right ? j * size + i : i * after + j);
        for (Count r = 0; r < rank; ++r) out[i * rank + r] += row[r] * rest(j, r);
      }
    }
  }

  double ratio_mttkrp(Mode /*mode*/, std::span<const Matrix> /*factors*/, std::span<double> /*out*/,
                      bool /*wants_likelihood*/) const override {
    throw InvalidArgument("counts need a sparse tensor");
  }

 private:
  const DenseTensor& x_;
  Context context_;
};

class DenseTucker final : public TuckerKernel {
 public:
  DenseTucker(const DenseTensor& x, Context context) : x_(x), context_(std::move(context)) {}

  [[nodiscard]] Matrix product(Mode mode, std::span<const Matrix> factors,
                               const DenseTensor& core) const override {
    require_core(x_.shape(), mode, factors, core.shape());
    const ThreadScope threads(context_);
    return multiply(unfold(project_except(x_, mode, factors, context_), mode),
                    transposed(unfold(core, mode)));
  }

  [[nodiscard]] DenseTensor project(std::span<const Matrix> factors) const override {
    return project_except(x_, x_.order(), factors, context_);
  }

 private:
  const DenseTensor& x_;
  Context context_;
};

}  // namespace

std::vector<Mode> by_shrinkage(const Shape& shape, const Shape& ranks) {
  std::vector<Mode> modes = all_modes(shape.size());
  std::ranges::stable_sort(modes, {}, [&](Mode mode) {
    return static_cast<double>(ranks[mode]) / std::max<Index>(shape[mode], 1);
  });
  return modes;
}

DenseTensor project_except(const DenseTensor& x, Mode kept, std::span<const Matrix> factors,
                           const Context& context) {
  std::vector<Mode> modes = by_shrinkage(x.shape(), factor_ranks(x.shape(), factors));
  std::erase(modes, kept);
  DenseTensor result = times_matrix(x, modes[0], transposed(factors[modes[0]]), context);
  for (const Mode mode : std::span(modes).subspan(1))
    result = times_matrix(result, mode, transposed(factors[mode]), context);
  return result;
}

std::unique_ptr<CpKernel> dense_cp_kernel(const DenseTensor& x, const Context& context) {
  return std::make_unique<DenseCp>(x, context);
}

std::unique_ptr<TuckerKernel> dense_tucker_kernel(const DenseTensor& x, const Context& context) {
  return std::make_unique<DenseTucker>(x, context);
}

}  // namespace cubesvd
