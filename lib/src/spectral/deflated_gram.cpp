#include "spectral/deflated_gram.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "cubesvd/linalg/blas.hpp"
#include "cubesvd/linalg/vector.hpp"

namespace cubesvd {
namespace {

double normalize(std::span<double> x) {
  const double length = norm(x);
  if (length > std::numeric_limits<double>::min()) scale(x, 1 / length);
  return length;
}

Eigenpairs merged(const Eigenpairs& a, const Eigenpairs& b) {
  const Count count = a.values.size() + b.values.size();
  Eigenpairs all{{}, Matrix::uninitialized(count, a.vectors.columns())};
  for (Count i = 0, j = 0; i + j < count;) {
    const bool from_a = j == b.values.size() || (i < a.values.size() && a.values[i] >= b.values[j]);
    const Eigenpairs& source = from_a ? a : b;
    const Count k = from_a ? i++ : j++;
    std::ranges::copy(source.vectors.row(k), all.vectors.row(all.values.size()).begin());
    all.values.push_back(source.values[k]);
  }
  return all;
}

}  // namespace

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
  if (found_.values.empty()) return apply_whole(x, y);
  std::ranges::copy(x, projected_.begin());
  project(projected_);
  apply_whole(projected_, y);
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

// Lanczos from a random start builds the polynomials p_j that are orthonormal under the start's
// spectral weights. p_j(threshold) turns negative once a Ritz value passes the threshold. Until
// then, the weight above the threshold is at most 1 / Σ p_j(threshold)² (the Christoffel
// bound). Any eigenvector has a weight of about 1 / n, and under 1e-12 / n only once in a
// million starts. So nothing has to converge, and no basis is kept.
bool DeflatedGram::may_exceed(double threshold, Random& random) {
  constexpr int kMaxSteps = 100'000;
  const double enough = 1e12 * static_cast<double>(size());
  Buffer<double> current = random_unit_vector(random);
  Buffer<double> previous(size(), 0.0);
  Buffer<double> next(size());
  double beta = 0;
  double p_previous = 0;
  double p = 1;
  double squares = 1;
  // One projection a step leaves traces of the vectors found, which swamp far smaller values.
  const bool is_deep = !found_.values.empty() && threshold < 1e-6 * found_.values.front();
  for (int step = 0; step < kMaxSteps; ++step) {
    is_deep ? apply(current, next) : apply_whole(current, next);
    add_scaled(next, -beta, previous);
    const double alpha = dot(current, next);
    add_scaled(next, -alpha, current);
    project(next);
    const double numerator = (threshold - alpha) * p - beta * p_previous;
    if (numerator <= 0) return true;
    beta = normalize(next);
    if (numerator >= beta * std::sqrt(enough - squares)) return false;
    p_previous = std::exchange(p, numerator / beta);
    squares += p * p;
    previous.swap(current);
    current.swap(next);
  }
  return true;
}

double DeflatedGram::rounding_error(double largest) const {
  // Aᵀx errs by a few units of σ₁, and what is left of A multiplies that.
  const double first = found_.values.empty() ? largest : std::max(largest, found_.values.front());
  return 256 * std::numeric_limits<double>::epsilon() * std::sqrt(first * largest);
}

void DeflatedGram::apply_whole(std::span<const double> x, std::span<double> y) {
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
