#include <algorithm>
#include <array>

#include "cubesvd/base/error.hpp"
#include "cubesvd/linalg/blas.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "cubesvd/tensor/tensor_operator.hpp"
#include "tensor/entry_tree.hpp"
#include "tensor/shape.hpp"
#include "tensor/sparse_kernels.hpp"

namespace cubesvd {
namespace {

using Cell = std::array<Index, kMaxOrder>;

// Adds the entries in `range` to the normal equations of their slices.
void add_equations(const EntryTree& tree, Range range, Count rank, const CellDesign& shared,
                   double scale, const EntryTree::Rows& out, Index first) {
  constexpr Count kBatch = 256;
  const CellDesign design =
      shared;  // NOLINT(performance-unnecessary-copy-initialization): it has state.
  Matrix batch = Matrix::uninitialized(kBatch, rank + 1);
  std::array<const Index*, kMaxOrder> indices{};
  const Mode order = tree.order();
  for (Mode level = 0; level < order; ++level)
    indices[tree.modes()[level]] = tree.indices(level).data();
  const auto slices = tree.indices(0);
  const EntryTree::Values values = tree.values();
  Cell cell{};
  for (Count entry = range.begin; entry < range.end;) {
    const Index slice = slices[entry];
    Count count = 0;
    for (; entry < range.end && count < kBatch && slices[entry] == slice; ++entry, ++count) {
      for (Mode mode = 0; mode < order; ++mode) cell[mode] = indices[mode][entry];
      design({cell.data(), order}, batch.row(count).first(rank));
      batch(count, rank) = values[entry] / scale;
    }
    const MatrixView filled(batch.values().data(), count, rank + 1);
    multiply_into({out[slice - first], out.width}, transposed(filled), filled, 1);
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
    Matrix borders(part_count(size, 4096), equations.columns());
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
