#include "cubesvd/linalg/matrix.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/parallel.hpp"
#include "cubesvd/base/checked.hpp"

namespace cubesvd {

Matrix::Matrix(Count rows, Count columns)
    : rows_(rows), columns_(columns), values_(checked_product(rows, columns), 0.0) {}

Matrix::Matrix(Count rows, Count columns, Buffer<double> values)
    : rows_(rows), columns_(columns), values_(std::move(values)) {
  if (values_.size() != checked_product(rows, columns)) {
    throw InvalidArgument(
        fmt::format("a {} x {} matrix cannot hold {} values", rows, columns, values_.size()));
  }
}

Matrix::Matrix(std::initializer_list<std::initializer_list<double>> rows)
    : rows_(rows.size()), columns_(std::empty(rows) ? 0 : rows.begin()->size()) {
  for (const auto& row : rows) {
    if (row.size() != columns_) throw InvalidArgument("the rows of a matrix differ in length");
    values_.insert(values_.end(), row.begin(), row.end());
  }
}

Matrix Matrix::uninitialized(Count rows, Count columns) {
  return {rows, columns, Buffer<double>(checked_product(rows, columns))};
}

void Matrix::keep_rows(Count count) {
  rows_ = std::min(rows_, count);
  values_.resize(rows_ * columns_);
}

Matrix transpose(const Matrix& a) {
  // Tiles keep both the reads and the writes in cache.
  constexpr Count kTile = 32;
  constexpr Count kLeastTilesPerThread = 64;
  Matrix result = Matrix::uninitialized(a.columns(), a.rows());
  const Count across = (a.columns() + kTile - 1) / kTile;
  const Count tiles = across * ((a.rows() + kTile - 1) / kTile);
  parallel_for(
      tiles,
      [&](Count tile) {
        // Tiles are numbered along the shorter side first, so the threads split the longer side.
        const bool wide = a.columns() > a.rows();
        const Count down = tiles / across;
        const Count top = (wide ? tile % down : tile / across) * kTile;
        const Count left = (wide ? tile / down : tile % across) * kTile;
        for (Count j = left; j < std::min(left + kTile, a.columns()); ++j) {
          for (Count i = top; i < std::min(top + kTile, a.rows()); ++i) result(j, i) = a(i, j);
        }
      },
      kLeastTilesPerThread);
  return result;
}

Matrix kronecker(const Matrix& a, const Matrix& b) {
  Matrix result = Matrix::uninitialized(checked_product(a.rows(), b.rows()),
                                        checked_product(a.columns(), b.columns()));
  for (Count i = 0; i < result.rows(); ++i) {
    auto out = result.row(i).begin();
    for (const double left : a.row(i / b.rows())) {
      for (const double right : b.row(i % b.rows())) *out++ = left * right;
    }
  }
  return result;
}

Matrix khatri_rao(std::span<const Matrix> matrices, Count columns) {
  Matrix product(1, columns, Buffer<double>(columns, 1.0));
  for (const Matrix& matrix : matrices) product = khatri_rao(product, matrix);
  return product;
}

Matrix khatri_rao(const Matrix& a, const Matrix& b) {
  if (a.columns() != b.columns()) {
    throw InvalidArgument(fmt::format(
        "a Khatri-Rao product needs equal column counts, not {} and {}", a.columns(), b.columns()));
  }
  Matrix result = Matrix::uninitialized(checked_product(a.rows(), b.rows()), a.columns());
  for (Count i = 0; i < result.rows(); ++i) {
    std::ranges::transform(a.row(i / b.rows()), b.row(i % b.rows()), result.row(i).begin(),
                           std::multiplies{});
  }
  return result;
}

}  // namespace cubesvd
