#include "base/parallel.hpp"
#include "cubesvd/base/checked.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "cubesvd/tensor/products.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

// Around one mode, a dense tensor is a stack of `count` matrices, each `rows` x `columns`.
struct Slabs {
  Slabs(const Shape& shape, Mode mode)
      : count(cell_count(std::span(shape).first(mode))),
        rows(shape[mode]),
        columns(cell_count(std::span(shape).subspan(mode + 1))) {}

  Count count;
  Count rows;
  Count columns;
};

}  // namespace

double norm(const DenseTensor& x) { return norm(x.values()); }

double inner_product(const DenseTensor& x, const DenseTensor& y) {
  if (x.shape() != y.shape()) throw InvalidArgument("an inner product needs equal shapes");
  return dot(x.values(), y.values());
}

DenseTensor times_matrix(const DenseTensor& x, Mode mode, MatrixView m, const Context& context) {
  require_length(x.shape(), mode, m.columns);
  Shape shape = x.shape();
  shape[mode] = narrow<Index>(m.rows);
  context.require_memory(dense_bytes(x.shape()) + dense_bytes(shape), "the mode product");
  context.check_stop();
  const ThreadScope threads(context);

  const Slabs slabs(x.shape(), mode);
  const double* in = x.values().data();
  Buffer<double> out(cell_count(shape));
  if (slabs.columns == 1) {
    multiply_into(out, MatrixView(in, slabs.count, slabs.rows), transposed(m));
    return {std::move(shape), std::move(out)};
  }
  // Many slabs are divided among the threads. With few slabs, each product is parallel instead.
  constexpr Count kLeastSlabsPerThread = 8;
  const Count parts = part_count(slabs.count, kLeastSlabsPerThread);
  const Count out_size = m.rows * slabs.columns;
  for_each_part(parts, [&](Count part) {
    const Range range = piece(slabs.count, part, parts);
    for (Count slab = range.begin; slab < range.end; ++slab) {
      multiply_into(std::span(out).subspan(slab * out_size, out_size), m,
                    MatrixView(in + slab * slabs.rows * slabs.columns, slabs.rows, slabs.columns));
    }
  });
  return {std::move(shape), std::move(out)};
}

DenseTensor times_vector(const DenseTensor& x, Mode mode, std::span<const double> v) {
  require_length(x.shape(), mode, v.size());
  const Slabs slabs(x.shape(), mode);
  DenseTensor result(select(x.shape(), other_modes(x.order(), mode)));
  for (Count slab = 0; slab < slabs.count; ++slab) {
    const auto in = x.values().subspan(slab * slabs.rows * slabs.columns);
    const auto out = result.values().subspan(slab * slabs.columns, slabs.columns);
    for (Count i = 0; i < slabs.rows; ++i) {
      add_scaled(out, v[i], in.subspan(i * slabs.columns, slabs.columns));
    }
  }
  return result;
}

}  // namespace cubesvd
