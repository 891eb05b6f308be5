#include "cubesvd/linalg/csr_matrix.hpp"

#include <algorithm>
#include <functional>

#include "base/parallel.hpp"
#include "base/simd.hpp"
#include "cubesvd/base/checked.hpp"
#include "cubesvd/linalg/vector.hpp"

namespace cubesvd {

CsrMatrix::CsrMatrix(Count columns, Buffer<Count> offsets, Buffer<Index> indices,
                     Buffer<double> values)
    : columns_(columns),
      offsets_(std::move(offsets)),
      indices_(std::move(indices)),
      values_(std::move(values)) {
  if (offsets_.empty() || offsets_.front() != 0 || offsets_.back() != indices_.size() ||
      indices_.size() != values_.size() || !std::ranges::is_sorted(offsets_)) {
    throw InvalidArgument("the row offsets of a sparse matrix do not match its entries");
  }
  for (Count i = 0; i < rows(); ++i) {
    const auto row = this->indices(i);
    if (std::ranges::adjacent_find(row, std::greater_equal{}) != row.end() ||
        (!row.empty() && row.back() >= columns_)) {
      throw InvalidArgument(
          "the columns in a row of a sparse matrix must ascend, within its width");
    }
  }
}

Matrix multiply(const CsrMatrix& a, const Matrix& b) {
  if (a.columns() != b.rows()) throw InvalidArgument("the matrices' inner sizes differ");
  Matrix c(a.rows(), b.columns());
  parallel_for(a.rows(), [&](Count i) {
    const auto indices = a.indices(i);
    const auto values = a.values(i);
    with_widest_simd([&] {
      for (Count k = 0; k < indices.size(); ++k) add_scaled(c.row(i), values[k], b.row(indices[k]));
    });
  });
  return c;
}

Matrix to_dense(const CsrMatrix& a) {
  Matrix dense(a.rows(), a.columns());
  for (Count i = 0; i < a.rows(); ++i) {
    const auto indices = a.indices(i);
    const auto values = a.values(i);
    for (Count k = 0; k < indices.size(); ++k) dense(i, indices[k]) = values[k];
  }
  return dense;
}

}  // namespace cubesvd
