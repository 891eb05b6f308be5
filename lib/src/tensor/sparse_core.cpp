#include "tensor/sparse_core.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "cubesvd/base/checked.hpp"
#include "cubesvd/linalg/blas.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

// How many projected subtensors of this many cells wait for one dgemm.
Count batch_size(double cells) {
  return static_cast<Count>(std::clamp(0x1p19 / cells, 4.0, 128.0));
}

// Each part sums into a core of its own, and together these stay within reason.
Count core_parts(const SparseTensor& x, const Shape& ranks) {
  const auto affordable = static_cast<Count>(std::max(1.0, 0x1p29 / dense_bytes(ranks)));
  return std::min({part_count(x.size()), affordable, kMaxBlasCallers});
}

// The outermost mode costs a whole core for each of its indices, so the shortest should be
// outermost. Sorting the entries again pays only when the sizes differ by a good deal.
std::vector<Mode> traversal_order(const Shape& shape) {
  std::vector<Mode> modes = all_modes(shape.size());
  const auto much_longer = [](Count outer, Count inner) { return outer > 4 * inner; };
  if (std::ranges::adjacent_find(shape, much_longer) != shape.end()) {
    std::ranges::stable_sort(modes, {}, [&](Mode mode) { return shape[mode]; });
  }
  return modes;
}

// The sorted entries form a tree: slices, then subslices, down to fibers. The projection of a
// node is Σ u ⊗ (projection of child) over its children, where u is the child's factor row.
// That is one dgemm for each batch of children.
class TreeProjector {
 public:
  TreeProjector(const SparseTensor& x, const std::vector<const Matrix*>& factors,
                const Context& context)
      : x_(x), factors_(factors), context_(context), levels_(x.order() - 1) {
    Count cells = 1;
    for (Mode mode = levels_.size(); mode-- > 0;) {
      cells *= factors[mode + 1]->columns();
      const Count batch = batch_size(static_cast<double>(cells));
      levels_[mode] = {Matrix::uninitialized(batch, factors[mode]->columns()),
                       Matrix::uninitialized(batch, cells)};
    }
  }

  // Writes the projection of the entries in `range`, which agree in all modes before `mode`.
  void project(Mode mode, Range range, std::span<double> out) {
    if (mode == levels_.size()) return project_fiber(range, out);
    Level& level = levels_[mode];
    const auto indices = x_.coordinates(mode);
    for (Count begin = range.begin; begin < range.end;) {
      const double keep = begin == range.begin ? 0 : 1;
      Count children = 0;
      for (; begin < range.end && children < level.children.rows(); ++children) {
        Count end = begin + 1;
        while (end < range.end && indices[end] == indices[begin]) ++end;
        std::ranges::copy(factors_[mode]->row(indices[begin]), level.weights.row(children).begin());
        project(mode + 1, {begin, end}, level.children.row(children));
        begin = end;
      }
      multiply_into(out, transposed(first_rows(level.weights, children)),
                    first_rows(level.children, children), keep);
      context_.check_stop();
    }
  }

 private:
  struct Level {
    Matrix weights;
    Matrix children;
  };

  static MatrixView first_rows(const Matrix& matrix, Count count) {
    return {matrix.values().data(), count, matrix.columns()};
  }

  void project_fiber(Range range, std::span<double> out) const {
    constexpr Count kLookAhead = 8;
    constexpr Count kCacheLine = 64 / sizeof(double);
    const Matrix& factor = *factors_.back();
    const auto indices = x_.coordinates(x_.order() - 1);
    std::ranges::fill(out, 0.0);
    for (Count entry = range.begin; entry < range.end; ++entry) {
      // The factor is far larger than the cache, and its rows come in no order.
      const auto ahead = factor.row(indices[std::min(entry + kLookAhead, x_.size() - 1)]);
      for (Count i = 0; i < ahead.size(); i += kCacheLine) __builtin_prefetch(&ahead[i]);
      add_scaled(out, x_.values()[entry], factor.row(indices[entry]));
    }
  }

  const SparseTensor& x_;
  const std::vector<const Matrix*>& factors_;
  const Context& context_;
  std::vector<Level> levels_;
};

DenseTensor project_in_order(const SparseTensor& x, const std::vector<const Matrix*>& factors,
                             const Shape& ranks, const Context& context) {
  // The core is linear in the entries, so they can be cut anywhere.
  std::vector<DenseTensor> cores(core_parts(x, ranks));
  for_each_part(cores.size(), [&](Count part) {
    cores[part] = DenseTensor(ranks);
    TreeProjector(x, factors, context)
        .project(0, piece(x.size(), part, cores.size()), cores[part].values());
  });
  for (const DenseTensor& core : std::span(cores).subspan(1)) {
    add_scaled(cores[0].values(), 1, core.values());
  }
  return std::move(cores[0]);
}

}  // namespace

DenseTensor sparse_core(const SparseTensor& x, std::span<const Matrix> factors,
                        const Context& context) {
  const Shape ranks = factor_ranks(x.shape(), factors);
  const ThreadScope threads(context);
  context.require_memory(sparse_core_memory(x, ranks), "the core", "lower the rank");
  const std::vector<Mode> modes = traversal_order(x.shape());
  std::vector<const Matrix*> ordered(modes.size());
  std::ranges::transform(modes, ordered.begin(), [&](Mode mode) { return &factors[mode]; });
  if (std::ranges::is_sorted(modes)) return project_in_order(x, ordered, ranks, context);
  const DenseTensor core =
      project_in_order(permute_modes(x, modes, context), ordered, select(ranks, modes), context);
  return permute_modes(core, inverse_permutation(modes));
}

double sparse_core_memory(const SparseTensor& x, const Shape& ranks) {
  const std::vector<Mode> modes = traversal_order(x.shape());
  const Shape ordered = select(ranks, modes);
  double part = dense_bytes(ranks);
  for (Mode mode = 1; mode < x.order(); ++mode) {
    const double child = dense_bytes(std::span(ordered).subspan(mode));
    part += child * static_cast<double>(batch_size(child / sizeof(double)));
  }
  const double reordering =
      std::ranges::is_sorted(modes) ? 0 : sorting_memory(x.order(), x.size()) + dense_bytes(ranks);
  return part * static_cast<double>(core_parts(x, ranks)) + reordering;
}

}  // namespace cubesvd
