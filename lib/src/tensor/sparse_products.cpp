#include <compare>

#include "base/parallel.hpp"
#include "cubesvd/base/checked.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "cubesvd/tensor/products.hpp"
#include "cubesvd/tensor/unfolding.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

std::strong_ordering compare_cells(const SparseTensor& x, Count i, const SparseTensor& y, Count j) {
  for (Mode mode = 0; mode < x.order(); ++mode) {
    const auto order = x.coordinates(mode)[i] <=> y.coordinates(mode)[j];
    if (std::is_neq(order)) return order;
  }
  return std::strong_ordering::equal;
}

}  // namespace

double norm(const SparseTensor& x) { return norm(x.values()); }

double inner_product(const SparseTensor& x, const SparseTensor& y) {
  if (x.shape() != y.shape()) throw InvalidArgument("an inner product needs equal shapes");
  double sum = 0;
  for (Count i = 0, j = 0; i < x.size() && j < y.size();) {
    const auto order = compare_cells(x, i, y, j);
    if (std::is_eq(order)) sum += x.values()[i] * y.values()[j];
    if (std::is_lteq(order)) ++i;
    if (std::is_gteq(order)) ++j;
  }
  return sum;
}

SparseTensor times_matrix(const SparseTensor& x, Mode mode, const Matrix& m,
                          const Context& context) {
  require_length(x.shape(), mode, m.columns());
  const SparseUnfolding unfolding = unfold(x, mode, ColumnOrder::cyclic, context);
  const Count count = checked_product(unfolding.matrix.columns(), m.rows());
  context.require_memory(sorting_memory(x.order(), count), "the mode product");
  const ThreadScope threads(context);

  Shape shape = x.shape();
  shape[mode] = narrow<Index>(m.rows());
  Entries entries(x.order());
  const Matrix fibers = multiply(transpose(unfolding.matrix), transpose(m));
  entries.values.assign(fibers.values().begin(), fibers.values().end());
  for (Mode other = 0; other < x.order(); ++other) {
    Buffer<Index>& indices = entries.coordinates[other];
    indices.resize(count);
    parallel_for(count, [&](Count i) {
      indices[i] =
          other == mode ? static_cast<Index>(i % m.rows()) : unfolding.fibers[other][i / m.rows()];
    });
  }
  return {std::move(shape), std::move(entries), context};
}

SparseTensor times_vector(const SparseTensor& x, Mode mode, std::span<const double> v,
                          const Context& context) {
  require_length(x.shape(), mode, v.size());
  if (x.order() == kMinOrder) {
    return times_matrix(x, mode, Matrix(1, v.size(), {v.begin(), v.end()}), context);
  }
  const std::vector<Mode> others = other_modes(x.order(), mode);
  Entries entries;
  entries.coordinates = select(x.entries().coordinates, others);
  entries.values = x.entries().values;
  for (Count i = 0; i < x.size(); ++i) entries.values[i] *= v[x.coordinates(mode)[i]];
  // The constructor sums the entries that now share a cell.
  return {select(x.shape(), others), std::move(entries), context};
}

}  // namespace cubesvd
