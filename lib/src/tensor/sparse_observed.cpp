#include <algorithm>
#include <array>

#include "base/simd.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/linalg/blas.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "cubesvd/tensor/tensor_operator.hpp"
#include "tensor/entry_tree.hpp"
#include "tensor/row_lanes.hpp"
#include "tensor/shape.hpp"
#include "tensor/sparse_kernels.hpp"

namespace cubesvd {
namespace {

// sum += Σ z zᵀ over the first `count` rows z of `batch`. Each z has `width` values, padded with
// zeros to `N` vectors. For rows this short, dgemm would spend most of its time on packing.
template <Count N>
void add_short_outer_products(const Matrix& batch, Count count, Count width, double* sum) {
  with_widest_simd([&] {
    const RowLayout<N> layout(N * kLanes);
    std::array<typename RowLayout<N>::Row, N * kLanes> products{};
    // The sum is symmetric, so only the vectors that reach its upper triangle are accumulated.
    const double* z = batch.values().data();
    for (Count entry = 0; entry < count; ++entry, z += N * kLanes) {
      typename RowLayout<N>::Row row;
      layout.load(z, row);
#pragma GCC unroll 12
      for (Count i = 0; i < N * kLanes; ++i) {
        for (Count k = i / kLanes; k < N; ++k) products[i][k] += z[i] * row[k];
      }
    }
    for (Count i = 0; i < width; ++i) {
      for (Count j = 0; j < width; ++j) {
        const auto [low, high] = std::minmax(i, j);
        sum[i * width + j] += products[low][high / kLanes][high % kLanes];
      }
    }
  });
}

constexpr Count kShortDesign = 3 * kLanes;

void add_outer_products(const Matrix& batch, Count count, Count width, double* sum) {
  if (width <= kLanes) return add_short_outer_products<1>(batch, count, width, sum);
  if (width <= 2 * kLanes) return add_short_outer_products<2>(batch, count, width, sum);
  if (width <= kShortDesign) return add_short_outer_products<3>(batch, count, width, sum);
  const MatrixView filled(batch.values().data(), count, width);
  multiply_into({sum, width * width}, transposed(filled), filled, 1);
}

// Adds the entries in `range` to the normal equations of their slices.
void add_equations(const EntryTree& tree, Range range, Count rank, const CellDesign& shared,
                   double scale, const EntryTree::Rows& out, Index first) {
  constexpr Count kBatch = 256;
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): each thread needs its own state.
  const CellDesign design = shared;
  const Count width = rank + 1;
  // The kernels for short rows need each row padded to whole vectors.
  const Count stride = width > kShortDesign ? width : (width + kLanes - 1) / kLanes * kLanes;
  Matrix batch(kBatch, stride);
  std::array<const Index*, kMaxOrder> indices{};
  const Mode order = tree.order();
  for (Mode level = 0; level < order; ++level)
    indices[tree.modes()[level]] = tree.indices(level).data();
  const auto slices = tree.indices(0);
  const EntryTree::Values values = tree.values();
  std::vector<Index> cells(kBatch * order);
  for (Count entry = range.begin; entry < range.end;) {
    // A batch holds up to `kBatch` entries, all of one slice.
    const Index slice = slices[entry];
    const auto rest = slices.subspan(entry, std::min(kBatch, range.end - entry));
    const Count count =
        rest.back() == slice ? rest.size() : std::ranges::upper_bound(rest, slice) - rest.begin();
    for (Mode mode = 0; mode < order; ++mode) {
      for (Count i = 0; i < count; ++i) cells[i * order + mode] = indices[mode][entry + i];
    }
    design({cells.data(), order, count, batch.values().data(), rank, stride});
    for (Count i = 0; i < count; ++i) batch(i, rank) = values[entry + i] / scale;
    entry += count;
    add_outer_products(batch, count, width, out[slice - first]);
  }
}

class SparseObserved final : public ObservedKernel {
 public:
  SparseObserved(const SparseTensor& x, Context context) : x_(x), context_(std::move(context)) {
    const ThreadScope threads(context_);
    for (Mode mode = 0; mode < x.order(); ++mode)
      trees_.emplace_back(x, with_mode_at(all_modes(x.order()), mode, 0), 0, 1);
  }

  [[nodiscard]] Matrix normal_equations(Slices slices, Count rank, const CellDesign& design,
                                        double scale) const override {
    require_mode(x_.shape(), slices.mode);
    if (Count{slices.first} + slices.count > x_.shape()[slices.mode])
      throw InvalidArgument("the slices lie outside the tensor");
    const ThreadScope threads(context_);
    const EntryTree& tree = trees_[slices.mode];
    const auto rows = tree.indices(0);
    const Count begin = std::ranges::lower_bound(rows, slices.first) - rows.begin();
    const Count size =
        std::ranges::lower_bound(rows, slices.first + slices.count) - rows.begin() - begin;
    Matrix equations(slices.count, (rank + 1) * (rank + 1));
    if (size == 0) return equations;
    // A part may share its first slice with earlier parts, so it sums that slice in a private row.
    constexpr Count kLeastEntriesPerThread = 4096;
    Matrix borders(part_count(size, kLeastEntriesPerThread), equations.columns());
    const auto border_row = [&](Count part) {
      return rows[begin + piece(size, part, borders.rows()).begin] - slices.first;
    };
    for_each_part(borders.rows(), [&](Count part) {
      const Range range = piece(size, part, borders.rows());
      add_equations(tree, {begin + range.begin, begin + range.end}, rank, design, scale,
                    {equations.values().data(), equations.columns(), border_row(part),
                     borders.row(part).data()},
                    slices.first);
    });
    for (Count part = 0; part < borders.rows(); ++part)
      add_scaled(equations.row(border_row(part)), 1, borders.row(part));
    return equations;
  }

 private:
  const SparseTensor& x_;
  Context context_;
  std::vector<EntryTree> trees_;
};

}  // namespace

std::unique_ptr<ObservedKernel> sparse_observed_kernel(const SparseTensor& x,
                                                       const Context& context) {
  return std::make_unique<SparseObserved>(x, context);
}

}  // namespace cubesvd
