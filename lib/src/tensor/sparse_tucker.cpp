#include <algorithm>

#include "cubesvd/base/checked.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "tensor/shape.hpp"
#include "tensor/sparse_kernels.hpp"
#include "tensor/tree_projector.hpp"

namespace cubesvd {
namespace {

// Each part sums into a core of its own, so a large core gets fewer parts.
Count core_parts(Count most, const Shape& ranks) {
  constexpr double kBytesForAllCores = 512.0 * 1024 * 1024;
  return std::min(most, static_cast<Count>(std::max(1.0, kBytesForAllCores / dense_bytes(ranks))));
}

// The tree's target must be 0, so that its entries can be cut anywhere.
DenseTensor project_tree(const EntryTree& tree, std::span<const Matrix> factors, const Shape& ranks,
                         const Context& context) {
  std::vector<DenseTensor> cores(core_parts(tree.parts(), ranks));
  for_each_part(cores.size(), [&](Count part) {
    cores[part] = DenseTensor(select(ranks, tree.modes()));
    TreeProjector(tree, factors, context)
        .project(0, piece(tree.size(), part, cores.size()), cores[part].values());
  });
  for (const DenseTensor& core : std::span(cores).subspan(1))
    add_scaled(cores[0].values(), 1, core.values());
  if (std::ranges::is_sorted(tree.modes())) return std::move(cores[0]);
  return permute_modes(cores[0], inverse_permutation(tree.modes()));
}

// Keeps one tree for each target mode. Each index of a tree's outermost mode costs an update of the
// whole core, so the modes are ordered from the shortest to the longest. The target is never the
// last level, though, because TreeProjector computes a target row from the node's children.
class SparseTucker final : public TuckerKernel {
 public:
  SparseTucker(const SparseTensor& x, Context context)
      : x_(x), context_(std::move(context)), modes_(modes_by_size(x.shape())) {
    const ThreadScope threads(context_);
    for (const Mode place : inverse_permutation(modes_)) {
      const Mode level = std::min(place, x.order() - 2);
      trees_.emplace_back(x, with_mode_at(modes_, modes_[place], level), level,
                          part_count(x.size()));
      context_.check_stop();
    }
  }

  [[nodiscard]] Matrix product(Mode mode, std::span<const Matrix> factors,
                               const DenseTensor& core) const override {
    require_core(x_.shape(), mode, factors, core.shape());
    const ThreadScope threads(context_);
    const EntryTree& tree = trees_[mode];
    const DenseTensor by_level = permute_modes(core, tree.modes());
    Matrix result = Matrix::uninitialized(x_.shape()[mode], core.shape()[mode]);
    tree.sum_rows(result.values(), [&](Range part, EntryTree::Rows rows) {
      TreeProjector(tree, factors, context_).add_product(0, part, by_level.values().data(), rows);
    });
    return result;
  }

  [[nodiscard]] DenseTensor project(std::span<const Matrix> factors) const override {
    const ThreadScope threads(context_);
    return project_tree(trees_[modes_[0]], factors, factor_ranks(x_.shape(), factors), context_);
  }

 private:
  const SparseTensor& x_;
  Context context_;
  std::vector<Mode> modes_;
  std::vector<EntryTree> trees_;
};

}  // namespace

DenseTensor sparse_core(const SparseTensor& x, std::span<const Matrix> factors,
                        const Context& context) {
  const Shape ranks = factor_ranks(x.shape(), factors);
  const ThreadScope threads(context);
  context.require_memory(sparse_core_memory(x, ranks), "the core", "lower the rank");
  return project_tree(EntryTree(x, modes_by_size(x.shape()), 0, part_count(x.size())), factors,
                      ranks, context);
}

double sparse_core_memory(const SparseTensor& x, const Shape& ranks) {
  const std::vector<Mode> modes = modes_by_size(x.shape());
  const double part = dense_bytes(ranks) + TreeProjector::memory(select(ranks, modes));
  const double reordering =
      std::ranges::is_sorted(modes) ? 0 : EntryTree::memory(x, 1) + dense_bytes(ranks);
  return part * static_cast<double>(core_parts(part_count(x.size()), ranks)) + reordering;
}

std::unique_ptr<TuckerKernel> sparse_tucker_kernel(const SparseTensor& x, const Context& context) {
  return std::make_unique<SparseTucker>(x, context);
}

}  // namespace cubesvd
