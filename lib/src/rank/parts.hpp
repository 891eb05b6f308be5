#pragma once

#include "cubesvd/base/checked.hpp"
#include "cubesvd/base/random.hpp"
#include "cubesvd/rank/trained_table.hpp"

// Learned matrices, as a model keeps them.
namespace cubesvd {

/// @throws InvalidArgument if there is no such part, or it is not a matrix.
[[nodiscard]] const DenseTensor& matrix_part(const Parts& parts, std::string_view name);

/// The same for a part that is to become the first rows of `grown`, when labels are folded in.
/// @throws InvalidArgument if it does not fit there, as in a damaged model file.
[[nodiscard]] const DenseTensor& part_to_grow(const Parts& parts, std::string_view name,
                                              const Matrix& grown);

/// Drops the rows of the labels of `mode` that are not `kept`, from every part that has such rows.
/// @param labels how many the mode had.
void keep_label_rows(Parts& parts, Mode mode, Index labels, std::span<const Index> kept);

[[nodiscard]] inline std::span<const double> row_of(const DenseTensor& matrix, Index row) {
  return matrix.values().subspan(Count{row} * matrix.shape()[1], matrix.shape()[1]);
}

/// A label that a write has added has no row yet.
[[nodiscard]] inline bool has_row(const DenseTensor& matrix, Index row) {
  return row < matrix.shape()[0];
}

[[nodiscard]] inline Part to_part(const Matrix& rows, Mode label_mode) {
  const Shape shape{narrow<Index>(rows.rows()), narrow<Index>(rows.columns())};
  return {{shape, {rows.values().begin(), rows.values().end()}}, label_mode};
}

/// Values from -`spread` to `spread`.
[[nodiscard]] inline Matrix random_rows(Count rows, Count columns, double spread, Random& random) {
  Matrix matrix = Matrix::uninitialized(rows, columns);
  for (double& value : matrix.values()) value = spread * random.centred();
  return matrix;
}

}  // namespace cubesvd
