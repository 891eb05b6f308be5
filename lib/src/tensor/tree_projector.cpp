#include "tensor/tree_projector.hpp"

#include <algorithm>

#include "base/simd.hpp"
#include "cubesvd/base/checked.hpp"
#include "cubesvd/linalg/vector.hpp"

namespace cubesvd {
namespace {

// How many children are batched for one dgemm, if the projection of each has this many cells.
Count batch_size(double cells) {
  constexpr double kCellsPerBatch = 0x1p19;
  constexpr double kFewestChildren = 4;
  constexpr double kMostChildren = 128;
  return static_cast<Count>(std::clamp(kCellsPerBatch / cells, kFewestChildren, kMostChildren));
}

}  // namespace

TreeProjector::TreeProjector(const EntryTree& tree, std::span<const Matrix> factors,
                             const Context& context)
    : tree_(tree), factors_(factors), context_(context), batches_(tree.order() - 1) {
  Count cells = 1;
  for (Mode level = batches_.size(); level-- > 0;) {
    cells *= factor(level + 1).columns();
    const Count size = batch_size(static_cast<double>(cells));
    batches_[level] = {0, std::vector<Count>(size + 1),
                       Matrix::uninitialized(size, factor(level).columns()),
                       Matrix::uninitialized(size, cells)};
  }
}

double TreeProjector::memory(const Shape& ranks) {
  double bytes = 0;
  for (Mode level = 1; level < ranks.size(); ++level) {
    const double child = dense_bytes(std::span(ranks).subspan(level));
    bytes += child * static_cast<double>(batch_size(child / sizeof(double)));
  }
  return bytes;
}

void TreeProjector::project(Mode level, Range range, std::span<double> out) {
  double keep = 0;  // The first batch overwrites `out`, and later batches add to it.
  while (range.size() > 0) {
    const Batch& batch = next_batch(level, range);
    gather_weights(level);
    project_children(level);
    multiply_into(out, transposed(batch.filled(batch.weights)), batch.filled(batch.children), keep);
    keep = 1;
  }
}

void TreeProjector::add_product(Mode level, Range range, const double* core, EntryTree::Rows out) {
  while (range.size() > 0) {
    Batch& batch = next_batch(level, range);
    const MatrixView unfolded(core, batch.weights.columns(), batch.children.columns());
    if (level < tree_.target()) {
      // Above the target, contract the core with each child's factor row and pass the result down.
      gather_weights(level);
      multiply_into(batch.children.values().first(batch.count * unfolded.columns),
                    batch.filled(batch.weights), unfolded);
      for (Count i = 0; i < batch.count; ++i)
        add_product(level + 1, batch.child(i), batch.children.row(i).data(), out);
      continue;
    }
    // At the target, a child's output row gains the product of its projection with the core.
    const auto rows = tree_.indices(level);
    for (Count i = 0; i < batch.count; ++i) prefetch_row(out[rows[batch.starts[i]]], out.width);
    project_children(level);
    multiply_into(batch.weights.values().first(batch.count * out.width),
                  batch.filled(batch.children), transposed(unfolded));
    with_widest_simd([&] {
      for (Count i = 0; i < batch.count; ++i)
        add_scaled({out[rows[batch.starts[i]]], out.width}, 1, batch.weights.row(i));
    });
  }
}

TreeProjector::Batch& TreeProjector::next_batch(Mode level, Range& range) {
  context_.check_stop();
  Batch& batch = batches_[level];
  const Index* indices = tree_.indices(level).data();
  const Count most = batch.weights.rows();
  const Count end = range.end;
  Count* starts = batch.starts.data();
  Count count = 0;
  starts[0] = range.begin;
  // The loop is branchless, since the borders between children cannot be predicted. Every entry is
  // written as the next start, but `count` advances only where the index changes.
  for (Count entry = range.begin + 1; count < most && entry < end; ++entry) {
    starts[count + 1] = entry;
    count += static_cast<Count>(indices[entry] != indices[entry - 1]);
  }
  if (count < most) {
    ++count;
    starts[count] = end;
  }
  batch.count = count;
  range.begin = starts[count];
  return batch;
}

void TreeProjector::gather_weights(Mode level) {
  Batch& batch = batches_[level];
  const auto indices = tree_.indices(level);
  for (Count i = 0; i < batch.count; ++i)
    std::ranges::copy(factor(level).row(indices[batch.starts[i]]), batch.weights.row(i).begin());
}

void TreeProjector::project_children(Mode level) {
  Batch& batch = batches_[level];
  if (level + 1 == batches_.size()) return with_widest_simd([&] { project_fibers(batch); });
  for (Count i = 0; i < batch.count; ++i) project(level + 1, batch.child(i), batch.children.row(i));
}

// One flat loop over the entries: most fibers are too short for a loop of their own.
void TreeProjector::project_fibers(Batch& batch) const {
  constexpr Count kLookAhead = 12;
  const Mode last = tree_.order() - 1;
  const double* rows = factor(last).values().data();
  const Count width = factor(last).columns();
  const Index* indices = tree_.indices(last).data();
  const EntryTree::Values values = tree_.values();
  const Count final_entry = tree_.size() - 1;
  const Count* starts = batch.starts.data();
  double* children = batch.children.values().data();
  std::fill_n(children, batch.count * width, 0.0);
  const Count end = starts[batch.count];
  Count child = 0;
  for (Count entry = starts[0]; entry < end; ++entry) {
    prefetch_row(rows + indices[std::min(entry + kLookAhead, final_entry)] * width, width);
    double* sum = children + child * width;
    const double* row = rows + indices[entry] * width;
    const double value = values[entry];
#pragma omp simd
    for (Count r = 0; r < width; ++r) sum[r] += value * row[r];
    const bool ends_fiber = entry + 1 == starts[child + 1];
    child += static_cast<Count>(ends_fiber);
  }
}

}  // namespace cubesvd
