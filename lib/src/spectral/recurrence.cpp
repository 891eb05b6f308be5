#include "spectral/recurrence.hpp"

#include <cmath>
#include <utility>

#include "cubesvd/linalg/vector.hpp"

namespace cubesvd {
namespace {

class Recurrence {
 public:
  Recurrence(DeflatedGram& gram, Random& random)
      : gram_(gram),
        current_(gram.random_unit_vector(random)),
        previous_(gram.size(), 0.0),
        next_(gram.size()) {}

  // One Lanczos step. It projects out the eigenvectors found, so `apply` need not deflate.
  template <class Apply>
  void step(const Apply& apply) {
    apply(current_, next_);
    add_scaled(next_, -beta, previous_);
    alpha = dot(current_, next_);
    add_scaled(next_, -alpha, current_);
    gram_.project(next_);
    beta = normalize(next_);
    previous_.swap(current_);
    current_.swap(next_);
  }

  // The latest diagonal and off-diagonal elements of the tridiagonal matrix.
  double alpha = 0;
  double beta = 0;

 private:
  DeflatedGram& gram_;
  Buffer<double> current_;
  Buffer<double> previous_;
  Buffer<double> next_;
};

}  // namespace

// Let p_j be the j-th orthonormal polynomial. p_j(threshold) turns negative once a Ritz value
// passes the threshold, which proves that an eigenvalue lies above it. Until then, the total weight
// above the threshold is at most 1 / Σ p_j(threshold)² (the Christoffel bound). An eigenvector has
// a weight under 1e-12 / n only once in a million starts, so the answer is false once the bound is
// that low. No Ritz value has to converge.
bool may_exceed(DeflatedGram& gram, double threshold, int most_degree, Random& random) {
  constexpr int kMaxSteps = 100'000;
  const double squares_needed = 1e12 * static_cast<double>(gram.size());
  const double largest = gram.found().values.front();
  // One projection per step leaves traces of the eigenvectors found. These traces would swamp
  // eigenvalues that are far smaller, so such a threshold needs the projections of `apply` too.
  const bool needs_full_deflation = threshold < 1e-6 * largest;
  constexpr double kCutShareOfThreshold = 0.85;
  const auto filter = Filter::within_range(kCutShareOfThreshold * threshold, largest, most_degree);
  const double point = filter ? (*filter)(threshold) : threshold;
  const auto apply = [&](std::span<const double> x, std::span<double> y) {
    if (filter) {
      gram.apply_filtered(*filter, x, y);
    } else if (needs_full_deflation) {
      gram.apply(x, y);
    } else {
      gram.apply_undeflated(x, y);
    }
  };
  Recurrence lanczos(gram, random);
  double p_previous = 0;
  double p = 1;
  double squares = 1;
  for (int step = 0; step < kMaxSteps; ++step) {
    const double previous_beta = lanczos.beta;
    lanczos.step(apply);
    // The next p is numerator / beta. The tests avoid that division, since beta may be 0.
    const double numerator = (point - lanczos.alpha) * p - previous_beta * p_previous;
    if (numerator <= 0) return true;
    if (numerator >= lanczos.beta * std::sqrt(squares_needed - squares)) return false;
    p_previous = p;
    p = numerator / lanczos.beta;
    squares += p * p;
  }
  return true;
}

// The cut is placed at a Ritz value. The weights of the larger Ritz values add up to no more than
// the true weight above the cut (the Chebyshev-Markov-Stieltjes inequalities). n times that true
// weight is chi-squared distributed, with one degree of freedom for each eigenvalue above the cut.
std::optional<Filter> filter_for(DeflatedGram& gram, Count wanted, int most_degree,
                                 Random& random) {
  constexpr Count kSteps = 24;
  Recurrence lanczos(gram, random);
  Matrix tridiagonal(kSteps, kSteps);
  for (Count step = 0; step < kSteps; ++step) {
    if (step > 0) tridiagonal(step, step - 1) = tridiagonal(step - 1, step) = lanczos.beta;
    lanczos.step([&](auto& x, auto& y) { gram.apply_undeflated(x, y); });
    tridiagonal(step, step) = lanczos.alpha;
    // An early breakdown means that there are few distinct eigenvalues, which need no filter.
    if (lanczos.beta <= 1e-6 * lanczos.alpha) return std::nullopt;
  }
  const Eigenpairs ritz = symmetric_eigenpairs(std::move(tridiagonal));
  const double largest = gram.found().values.empty() ? ritz.values[0] : gram.found().values[0];
  // Aim 1.5 standard deviations of the chi-squared count above `wanted`.
  double missing = static_cast<double>(wanted) + 1.5 * std::sqrt(2 * static_cast<double>(wanted));
  for (Count i = 0; i < kSteps; ++i) {
    if (missing <= 0) return Filter::within_range(ritz.values[i], largest, most_degree);
    missing -= static_cast<double>(gram.size()) * ritz.vectors(i, 0) * ritz.vectors(i, 0);
  }
  return std::nullopt;
}

}  // namespace cubesvd
