#include "spectral/deflated_gram.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/parallel.hpp"
#include "cubesvd/linalg/blas.hpp"
#include "cubesvd/linalg/vector.hpp"

namespace cubesvd {
namespace {

// Merges two lists that are each sorted by descending eigenvalue.
Eigenpairs merged(const Eigenpairs& a, const Eigenpairs& b) {
  const Count count = a.values.size() + b.values.size();
  Eigenpairs all{{}, Matrix::uninitialized(count, a.vectors.columns())};
  for (Count i = 0, j = 0; i + j < count;) {
    const bool from_a = j == b.values.size() || (i < a.values.size() && a.values[i] >= b.values[j]);
    const Eigenpairs& source = from_a ? a : b;
    Count& k = from_a ? i : j;
    std::ranges::copy(source.vectors.row(k), all.vectors.row(all.values.size()).begin());
    all.values.push_back(source.values[k]);
    ++k;
  }
  return all;
}

}  // namespace

double normalize(std::span<double> x) {
  const double length = norm(x);
  if (length > std::numeric_limits<double>::min()) scale(x, 1 / length);
  return length;
}

DeflatedGram::DeflatedGram(GramOperator& gram, const Context& context)
    : gram_(gram),
      context_(context),
      found_{{}, Matrix(0, gram.properties().size)},
      projected_(size()) {}

void DeflatedGram::add(Eigenpairs pairs) {
  if (found_.values.empty()) {
    found_ = std::move(pairs);
    return;
  }
  // A solver leaves traces of the deflated directions, as large as its tolerance.
  for (Count i = 0; i < pairs.vectors.rows(); ++i) project(pairs.vectors.row(i));
  orthonormalize_rows(pairs.vectors);
  found_ = merged(found_, pairs);
}

void DeflatedGram::keep(Count count) {
  found_.vectors.keep_rows(count);
  found_.values.resize(found_.vectors.rows());
}

void DeflatedGram::pad_with_null_vectors(Count count, Random& random) {
  const Count missing = count - found_.values.size();
  Eigenpairs null{std::vector(missing, 0.0), Matrix::uninitialized(missing, size())};
  random.fill_centred(null.vectors.values());
  for (Count i = 0; i < missing; ++i) project(null.vectors.row(i));
  orthonormalize_rows(null.vectors);
  add(std::move(null));
}

void DeflatedGram::apply(std::span<const double> x, std::span<double> y) {
  if (found_.values.empty()) return apply_undeflated(x, y);
  std::ranges::copy(x, projected_.begin());
  project(projected_);
  apply_undeflated(projected_, y);
  project(y);
}

Matrix DeflatedGram::matrix() {
  if (found_.values.empty()) return gram_.matrix();
  Matrix result = Matrix::uninitialized(size(), size());
  std::vector unit(size(), 0.0);
  for (Count i = 0; i < size(); ++i) {
    unit[i] = 1;
    apply(unit, result.row(i));
    unit[i] = 0;
  }
  return result;
}

double DeflatedGram::estimate_largest(Random& random) {
  constexpr int kPowerSteps = 3;
  Buffer<double> x = random_unit_vector(random);
  Buffer<double> y(size());
  double growth = 0;
  for (int step = 0; step < kPowerSteps; ++step) {
    apply(x, y);
    growth = normalize(y);
    x.swap(y);
  }
  return growth;
}

// The Chebyshev recurrence: T₀ = x, T₁ = S x and Tₖ₊₁ = 2 S Tₖ - Tₖ₋₁, where S = 2 G / cut - I.
// Two buffers take turns, since Tₖ₊₁ can overwrite Tₖ₋₁. The final term is written to y.
void DeflatedGram::apply_filtered(const Filter& filter, std::span<const double> x,
                                  std::span<double> y) {
  const double* before = x.data();
  const double* last = x.data();
  for (int k = 0; k < filter.degree; ++k) {
    apply_undeflated({last, size()}, y);
    chebyshev_terms_[k % 2].resize(size());
    double* next = k + 1 == filter.degree ? y.data() : chebyshev_terms_[k % 2].data();
    // With a weight of 1, the general formula gives the first step, T₁ = S x.
    const double weight = k == 0 ? 1 : 2;
    parallel_for(size(), [=, product = y.data(), stretch = 2 / filter.cut](Count i) {
      next[i] = weight * (stretch * product[i] - last[i]) - (weight - 1) * before[i];
    });
    before = last;
    last = next;
  }
}

double DeflatedGram::rounding_error(double largest) const {
  // The rounding error of Aᵀx is a few ulps of σ₁. The product with A then multiplies that error by
  // the largest singular value that is not deflated.
  constexpr double kUlpsAllowed = 256;
  const double first = found_.values.empty() ? largest : std::max(largest, found_.values.front());
  return kUlpsAllowed * std::numeric_limits<double>::epsilon() * std::sqrt(first * largest);
}

void DeflatedGram::apply_undeflated(std::span<const double> x, std::span<double> y) {
  context_.check_stop();
  ++calls_;
  gram_.apply(x, y);
}

void DeflatedGram::project(std::span<double> x) {
  overlaps_.resize(found_.values.size());
  if (overlaps_.empty()) return;
  multiply_into(overlaps_, found_.vectors, x);
  multiply_into(x, transposed(found_.vectors), overlaps_, 1, -1);
}

Buffer<double> DeflatedGram::random_unit_vector(Random& random) {
  Buffer<double> x(size());
  random.fill_centred(x);
  project(x);
  normalize(x);
  return x;
}

}  // namespace cubesvd
