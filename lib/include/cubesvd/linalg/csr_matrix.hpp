#pragma once

#include <span>

#include "cubesvd/base/buffer.hpp"
#include "cubesvd/linalg/matrix.hpp"

namespace cubesvd {

/// A matrix in compressed sparse row (CSR) form. The column indices ascend within each row.
class CsrMatrix {
 public:
  CsrMatrix() = default;
  /// Row i holds the entries from `offsets[i]` up to `offsets[i + 1]`.
  /// @throws InvalidArgument if the arrays do not describe such a matrix.
  CsrMatrix(Count columns, Buffer<Count> offsets, Buffer<Index> indices, Buffer<double> values);

  [[nodiscard]] Count rows() const { return offsets_.size() - 1; }
  [[nodiscard]] Count columns() const { return columns_; }
  [[nodiscard]] Count entries() const { return values_.size(); }

  [[nodiscard]] std::span<const Count> offsets() const { return offsets_; }
  [[nodiscard]] std::span<const Index> indices() const { return indices_; }
  [[nodiscard]] std::span<const double> values() const { return values_; }

  [[nodiscard]] std::span<const Index> indices(Count row) const {
    return indices().subspan(offsets_[row], offsets_[row + 1] - offsets_[row]);
  }
  [[nodiscard]] std::span<const double> values(Count row) const {
    return values().subspan(offsets_[row], offsets_[row + 1] - offsets_[row]);
  }

  bool operator==(const CsrMatrix&) const = default;

 private:
  Count columns_ = 0;
  Buffer<Count> offsets_{0};
  Buffer<Index> indices_;
  Buffer<double> values_;
};

[[nodiscard]] CsrMatrix transpose(const CsrMatrix& a);

/// @throws InvalidArgument if the sizes do not agree.
[[nodiscard]] CsrMatrix multiply(const CsrMatrix& a, const CsrMatrix& b);
[[nodiscard]] Matrix multiply(const CsrMatrix& a, const Matrix& b);

[[nodiscard]] Matrix to_dense(const CsrMatrix& a);

}  // namespace cubesvd
