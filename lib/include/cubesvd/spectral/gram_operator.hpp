#pragma once

#include <span>

#include "cubesvd/linalg/matrix.hpp"

namespace cubesvd {

/// What the solver must know of a Gram operator before it applies it.
struct GramProperties {
  /// The number of rows of A.
  Index size = 0;
  /// The largest magnitude in A, or 1 if A is zero.
  double scale = 1;
  /// The trace of G, which is (‖A‖ / scale)².
  double trace = 0;
  /// The estimated nanoseconds for one `apply` and for `matrix`. The solver is chosen by these.
  double apply_cost = 0;
  double matrix_cost = 0;
};

/// G = (A / scale)(A / scale)ᵀ for some matrix A. The scale keeps the squares in range.
/// An operator owns work space, so it serves one thread at a time.
class GramOperator {
 public:
  GramOperator() = default;
  GramOperator(const GramOperator&) = delete;
  GramOperator& operator=(const GramOperator&) = delete;
  virtual ~GramOperator() = default;

  [[nodiscard]] virtual GramProperties properties() const = 0;

  /// y = G x, computed as A (Aᵀ x): a stored G would have lost the small singular values.
  virtual void apply(std::span<const double> x, std::span<double> y) = 0;

  /// G as a dense matrix. The solver asks for this only when G is small.
  [[nodiscard]] virtual Matrix matrix() const = 0;
};

/// The Gram operator of a dense matrix.
class DenseGram final : public GramOperator {
 public:
  explicit DenseGram(Matrix a);

  [[nodiscard]] GramProperties properties() const override { return properties_; }
  void apply(std::span<const double> x, std::span<double> y) override;
  [[nodiscard]] Matrix matrix() const override;

 private:
  Matrix scaled_;
  Buffer<double> column_sums_;
  GramProperties properties_;
};

}  // namespace cubesvd
