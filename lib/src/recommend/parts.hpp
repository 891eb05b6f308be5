#pragma once

#include "cubesvd/base/checked.hpp"
#include "cubesvd/base/random.hpp"
#include "cubesvd/recommend/recommender.hpp"

// Learned matrices, as a model keeps them.
namespace cubesvd {

/// @throws InvalidArgument if there is no such part, or it is not a matrix.
[[nodiscard]] const DenseTensor& matrix_part(const Parts& parts, std::string_view name);

/// Of the first `labels` rows of a matrix, only those `kept` stay.
void keep_rows(Parts& parts, const std::string& name, Index labels, std::span<const Index> kept);

[[nodiscard]] inline std::span<const double> row_of(const DenseTensor& matrix, Index row) {
  return matrix.values().subspan(Count{row} * matrix.shape()[1], matrix.shape()[1]);
}

/// A label that came after the learning has none.
[[nodiscard]] inline bool has_row(const DenseTensor& matrix, Index row) {
  return row < matrix.shape()[0];
}

[[nodiscard]] inline DenseTensor to_part(const Matrix& rows) {
  return {{narrow<Index>(rows.rows()), narrow<Index>(rows.columns())},
          {rows.values().begin(), rows.values().end()}};
}

/// Values from -`spread` to `spread`.
[[nodiscard]] inline Matrix random_rows(Count rows, Count columns, double spread, Random& random) {
  Matrix matrix = Matrix::uninitialized(rows, columns);
  for (double& value : matrix.values()) value = spread * random.centred();
  return matrix;
}

}  // namespace cubesvd
