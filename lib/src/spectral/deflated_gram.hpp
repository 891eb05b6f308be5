#pragma once

#include <array>
#include <span>
#include <vector>

#include "cubesvd/base/context.hpp"
#include "cubesvd/base/random.hpp"
#include "cubesvd/linalg/lapack.hpp"
#include "cubesvd/spectral/gram_operator.hpp"
#include "spectral/filter.hpp"

namespace cubesvd {

/// Scales `x` to length 1, unless it is 0, and returns the length that it had.
double normalize(std::span<double> x);

/// The deflated operator P G P, where P projects out the eigenvectors found so far. Its nonzero
/// eigenvalues are those of G that have not been found yet.
class DeflatedGram {
 public:
  DeflatedGram(GramOperator& gram, const Context& context);

  [[nodiscard]] Count size() const { return found_.vectors.columns(); }
  [[nodiscard]] Count calls() const { return calls_; }
  [[nodiscard]] const Eigenpairs& found() const { return found_; }

  /// Merges in eigenpairs of this operator, which deflates it further.
  void add(Eigenpairs pairs);
  /// Forgets all but the `count` largest pairs.
  void keep(Count count);
  /// Adds arbitrary vectors, with the value 0, until there are `count` pairs.
  void pad_with_null_vectors(Count count, Random& random);

  void apply(std::span<const double> x, std::span<double> y);
  [[nodiscard]] Matrix matrix();

  // The steps of `apply`, for callers that need fewer projections.
  /// y = G x, without deflation.
  void apply_undeflated(std::span<const double> x, std::span<double> y);
  /// y = filter(G) x, without deflation.
  void apply_filtered(const Filter& filter, std::span<const double> x, std::span<double> y);
  /// x = P x.
  void project(std::span<double> x);
  /// The vector is orthogonal to the eigenvectors found so far.
  [[nodiscard]] Buffer<double> random_unit_vector(Random& random);

  /// A lower bound on the largest eigenvalue, nearly always within a factor of ten.
  [[nodiscard]] double estimate_largest(Random& random);

  /// The rounding error of `apply` on a unit vector, if the largest eigenvalue left is `largest`.
  [[nodiscard]] double rounding_error(double largest) const;

 private:
  GramOperator& gram_;
  const Context& context_;
  Eigenpairs found_;
  Buffer<double> projected_;
  std::array<Buffer<double>, 2> chebyshev_terms_;
  std::vector<double> overlaps_;
  Count calls_ = 0;
};

}  // namespace cubesvd
