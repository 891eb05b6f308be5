#pragma once

#include <initializer_list>
#include <span>

#include "cubesvd/base/buffer.hpp"
#include "cubesvd/base/types.hpp"

namespace cubesvd {

/// A dense matrix, stored row by row.
class Matrix {
 public:
  Matrix() = default;
  /// All zeros.
  Matrix(Count rows, Count columns);
  /// @throws InvalidArgument unless there are `rows` x `columns` values.
  Matrix(Count rows, Count columns, Buffer<double> values);
  /// @throws InvalidArgument if the rows differ in length.
  Matrix(std::initializer_list<std::initializer_list<double>> rows);

  /// A matrix whose every cell the caller is about to write.
  [[nodiscard]] static Matrix uninitialized(Count rows, Count columns);

  [[nodiscard]] Count rows() const { return rows_; }
  [[nodiscard]] Count columns() const { return columns_; }

  double& operator()(Count i, Count j) { return values_[i * columns_ + j]; }
  double operator()(Count i, Count j) const { return values_[i * columns_ + j]; }

  [[nodiscard]] std::span<double> row(Count i) { return values().subspan(i * columns_, columns_); }
  [[nodiscard]] std::span<const double> row(Count i) const {
    return values().subspan(i * columns_, columns_);
  }
  [[nodiscard]] std::span<double> values() { return values_; }
  [[nodiscard]] std::span<const double> values() const { return values_; }

  /// Drops all but the first `count` rows.
  void keep_rows(Count count);

  bool operator==(const Matrix&) const = default;

 private:
  Count rows_ = 0;
  Count columns_ = 0;
  Buffer<double> values_;
};

[[nodiscard]] Matrix transpose(const Matrix& a);

/// The block matrix whose block (i, j) is a(i, j) times `b`.
[[nodiscard]] Matrix kronecker(const Matrix& a, const Matrix& b);

/// The Kronecker products of matching columns.
/// @throws InvalidArgument if the column counts differ.
[[nodiscard]] Matrix khatri_rao(const Matrix& a, const Matrix& b);
/// The Khatri-Rao product of any number of matrices, each with `columns` columns. The product of no
/// matrices is one row of ones.
[[nodiscard]] Matrix khatri_rao(std::span<const Matrix> matrices, Count columns);

}  // namespace cubesvd
