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

  // `apply` need not project.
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

  double alpha = 0;
  double beta = 0;

 private:
  DeflatedGram& gram_;
  Buffer<double> current_;
  Buffer<double> previous_;
  Buffer<double> next_;
};

}  // namespace

// p_j(threshold) turns negative once a Ritz value passes the threshold. Until then, the weight
// above the threshold is at most 1 / Σ p_j(threshold)² (the Christoffel bound). An eigenvector has
// a weight under 1e-12 / n only once in a million starts. So nothing has to converge.
bool may_exceed(DeflatedGram& gram, double threshold, int most_degree, Random& random) {
  constexpr int kMaxSteps = 100'000;
  const double enough = 1e12 * static_cast<double>(gram.size());
  const double largest = gram.found().values.front();
  // One projection a step leaves traces of the vectors found, which swamp far smaller values.
  const bool is_deep = threshold < 1e-6 * largest;
  const auto filter = Filter::within_range(0.85 * threshold, largest, most_degree);
  const double point = filter ? (*filter)(threshold) : threshold;
  Recurrence lanczos(gram, random);
  double p_previous = 0;
  double p = 1;
  double squares = 1;
  for (int step = 0; step < kMaxSteps; ++step) {
    const double beta = lanczos.beta;
    lanczos.step([&](auto& x, auto& y) {
      filter    ? gram.apply_filtered(*filter, x, y)
      : is_deep ? gram.apply(x, y)
                : gram.apply_whole(x, y);
    });
    const double numerator = (point - lanczos.alpha) * p - beta * p_previous;
    if (numerator <= 0) return true;
    if (numerator >= lanczos.beta * std::sqrt(enough - squares)) return false;
    p_previous = std::exchange(p, numerator / lanczos.beta);
    squares += p * p;
  }
  return true;
}

// The weights of the Ritz values above one of them add up to no more than the true weight there
// (Chebyshev, Markov and Stieltjes), and n times that is a chi-squared count of eigenvalues.
std::optional<Filter> filter_for(DeflatedGram& gram, Count wanted, int most_degree,
                                 Random& random) {
  constexpr Count kSteps = 24;
  Recurrence lanczos(gram, random);
  Matrix tridiagonal(kSteps, kSteps);
  for (Count step = 0; step < kSteps; ++step) {
    if (step > 0) tridiagonal(step, step - 1) = tridiagonal(step - 1, step) = lanczos.beta;
    lanczos.step([&](auto& x, auto& y) { gram.apply_whole(x, y); });
    tridiagonal(step, step) = lanczos.alpha;
    // So few distinct values need no filter.
    if (lanczos.beta <= 1e-6 * lanczos.alpha) return std::nullopt;
  }
  const Eigenpairs ritz = symmetric_eigenpairs(std::move(tridiagonal));
  const double largest = gram.found().values.empty() ? ritz.values[0] : gram.found().values[0];
  double missing = static_cast<double>(wanted) + 1.5 * std::sqrt(2 * static_cast<double>(wanted));
  for (Count i = 0; i < kSteps; ++i) {
    if (missing <= 0) return Filter::within_range(ritz.values[i], largest, most_degree);
    missing -= static_cast<double>(gram.size()) * ritz.vectors(i, 0) * ritz.vectors(i, 0);
  }
  return std::nullopt;
}

}  // namespace cubesvd
