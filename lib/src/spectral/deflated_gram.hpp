#pragma once

#include <span>
#include <vector>

#include "cubesvd/base/context.hpp"
#include "cubesvd/base/random.hpp"
#include "cubesvd/linalg/lapack.hpp"
#include "cubesvd/spectral/gram_operator.hpp"

namespace cubesvd {

/// P G P, where P projects away the eigenvectors found so far: what is left to search.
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

  /// A lower bound on the largest eigenvalue, nearly always within a factor of ten.
  [[nodiscard]] double estimate_largest(Random& random);
  /// False only if no eigenvalue is above `threshold`, but for a chance of one in a million.
  [[nodiscard]] bool may_exceed(double threshold, Random& random);
  /// The rounding error of `apply` on a unit vector, if the largest eigenvalue left is `largest`.
  [[nodiscard]] double rounding_error(double largest) const;

 private:
  void apply_whole(std::span<const double> x, std::span<double> y);
  void project(std::span<double> x);
  [[nodiscard]] Buffer<double> random_unit_vector(Random& random);

  GramOperator& gram_;
  const Context& context_;
  Eigenpairs found_;
  Buffer<double> projected_;
  std::vector<double> overlaps_;
  Count calls_ = 0;
};

}  // namespace cubesvd
