#include "cubesvd/spectral/leading_vectors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "base/parallel.hpp"
#include "cubesvd/base/checked.hpp"
#include "spectral/lanczos.hpp"
#include "spectral/recurrence.hpp"

namespace cubesvd {
namespace {

// A solve is accurate relative to its largest eigenvalue, so it is trusted only down to this
// share of it. Smaller values wait for a later solve, once the large ones are deflated.
constexpr double kLanczosRange = 1e-3;
constexpr double kLapackRange = 1e-6;
// Below this share of the largest eigenvalue (1e-12 of σ₁) there is only rounding error.
constexpr double kZero = 1e-24;
// Eigenvalues this close are a tie, and either may be the last one kept.
constexpr double kTie = 1e-7;
constexpr Count kFirstEnergyRank = 8;
constexpr int kLanczosAttempts = 4;
// When Lanczos fails, LAPACK takes over up to this size, which it solves within seconds.
constexpr Count kLapackRescueSize = 5000;

Count basis_size(Count wanted) { return 2 * wanted + 16; }

double lanczos_memory(Count size, Count wanted, Count basis) {
  // A restart copies up to half-way between the wanted vectors and the whole basis.
  return dense_bytes(size, basis + (basis + wanted) / 2 + 8) + 4 * dense_bytes(basis, basis);
}

double lapack_memory(Count size) { return 3 * dense_bytes(size, size); }

bool lanczos_has_room(Count size, Count found, Count wanted) {
  return found + 2 * wanted + 1 <= size;
}

// Finds the leading eigenpairs by repeated deflation. Each round solves the deflated operator,
// until no remaining eigenvalue exceeds the smallest one that is kept.
class Search {
 public:
  Search(GramOperator& gram, const SpectralOptions& options, const Context& context)
      : properties_(gram.properties()),
        options_(options),
        context_(context),
        deflated_(gram, context),
        random_(options.seed) {}

  LeadingVectors run() {
    const Count most_rounds = 2 * Count{options_.rank} + 50;
    for (Count round = 0;; ++round) {
      const bool is_complete = step();
      if (is_complete) break;
      if (round > most_rounds) fail();
    }
    LeadingVectors result{transpose(deflated_.found().vectors), values(), deflated_.calls()};
    for (double& value : result.singular_values) value = std::sqrt(value) * properties_.scale;
    return result;
  }

 private:
  [[nodiscard]] const std::vector<double>& values() const { return deflated_.found().values; }
  [[nodiscard]] double zero_threshold() const {
    return values().empty() ? 0 : kZero * values().front();
  }

  // Returns true when the answer is complete.
  bool step() {
    const Count target = options_.energy ? rank_for_energy(*options_.energy) : options_.rank;
    deflated_.keep(target);
    const Count missing = target - values().size();
    if (missing == 0 && nothing_left_is_larger()) return true;
    if (options_.on_rank) options_.on_rank(static_cast<Index>(target));

    const double largest = deflated_.estimate_largest(random_);
    if (largest <= zero_threshold()) {
      if (!options_.energy) deflated_.pad_with_null_vectors(target, random_);
      if (values().empty()) deflated_.pad_with_null_vectors(1, random_);
      return true;
    }
    // If the count is reached but a larger eigenvalue may remain, Lanczos has missed copies of a
    // repeated value. Look for twice as many copies each time this happens.
    if (missing == 0) copies_to_seek_ = std::min(2 * copies_to_seek_, target);
    solve(missing > 0 ? missing : copies_to_seek_, largest);
    return false;
  }

  // The rank that holds `energy`, or the next rank to try if the values found so far fall short.
  [[nodiscard]] Count rank_for_energy(double energy) const {
    constexpr double kRoundingSlack = 1e-12;
    double missing_energy = energy * properties_.trace * (1 - kRoundingSlack);
    for (Count i = 0; i < values().size(); ++i) {
      missing_energy -= values()[i];
      if (missing_energy <= 0) return std::min<Count>(i + 1, options_.rank);
    }
    if (values().empty()) return std::min<Count>(kFirstEnergyRank, options_.rank);
    // No remaining eigenvalue exceeds the last one found, which gives a lower bound on how many
    // more are needed. The rank is at least doubled.
    const auto found = static_cast<double>(values().size());
    const double more = std::max(found, std::ceil(missing_energy / values().back()));
    return static_cast<Count>(std::min<double>(found + more, options_.rank));
  }

  bool nothing_left_is_larger() {
    const double last = values().back();
    if (options_.is_rough || last >= complete_down_to_ || values().size() == deflated_.size())
      return true;
    // The remaining eigenvalues sum to the rest of the trace, so none of them can exceed that rest.
    const double left = properties_.trace - std::reduce(values().begin(), values().end());
    if (left + kTie * properties_.trace <= last) return true;
    const double threshold = last * (1 + kTie) + deflated_.rounding_error(last) + zero_threshold();
    return !may_exceed(deflated_, threshold, filter_degree(values().size()), random_);
  }

  void solve(Count wanted, double largest) {
    if (!prefers_lapack(wanted)) {
      if (solve_by_lanczos(wanted, largest)) return;
      if (options_.solver == Solver::lanczos || deflated_.size() > kLapackRescueSize) fail();
    }
    context_.require_memory(lapack_memory(deflated_.size()), "the dense eigensolver",
                            "lower the rank");
    Eigenpairs pairs = symmetric_eigenpairs(deflated_.matrix());
    complete_down_to_ = kLapackRange * pairs.values.front();
    accept(std::move(pairs), kLapackRange);
  }

  // The degree at which the filter's products with G cost about as much as orthogonalising against
  // `vectors` vectors.
  [[nodiscard]] int filter_degree(Count vectors) const {
    constexpr double kMostDegree = 6;
    constexpr double kNanosecondsPerCell = 1.5;
    const double pass_cost = kNanosecondsPerCell * static_cast<double>(deflated_.size() * vectors);
    return static_cast<int>(std::min(kMostDegree, 1 + pass_cost / properties_.apply_cost));
  }

  bool try_lanczos(const LanczosRun& run) {
    context_.require_memory(lanczos_memory(deflated_.size(), run.wanted, run.basis),
                            "the Lanczos basis", "lower the rank");
    auto pairs = lanczos(deflated_, run, random_);
    if (pairs) accept(std::move(*pairs), kLanczosRange);
    return pairs.has_value();
  }

  bool solve_filtered(Count wanted) {
    const int degree = filter_degree(wanted);
    // The basis is wide enough to converge without a restart, which would cost as much as the run.
    const Count basis = options_.is_rough ? wanted + wanted / 5 + 4 : wanted + 2 * wanted / 5 + 14;
    if (degree < 2 || !values().empty() || basis > deflated_.size()) return false;
    const auto filter = filter_for(deflated_, wanted, degree, random_);
    if (!filter) return false;
    return try_lanczos(
        {.wanted = wanted, .basis = basis, .filter = filter, .is_rough = options_.is_rough});
  }

  bool solve_by_lanczos(Count wanted, double largest) {
    if (solve_filtered(wanted)) return true;
    // A wider basis copes with values that lie closer together.
    for (int attempt = 0; attempt < kLanczosAttempts; ++attempt) {
      const Count basis = std::min(basis_size(wanted) << attempt, deflated_.size());
      const LanczosRun plain{
          .wanted = wanted, .basis = basis, .scale = largest, .is_rough = options_.is_rough};
      if (try_lanczos(plain)) return true;
    }
    return false;
  }

  // Deflates by the pairs that can be trusted: those down to `range` times the largest of them.
  void accept(Eigenpairs pairs, double range) {
    const double lowest = std::max(range * pairs.values.front(), zero_threshold());
    std::erase_if(pairs.values, [&](double value) { return value < lowest; });
    pairs.values.resize(
        std::min<Count>({pairs.values.size(), options_.rank, deflated_.size() - values().size()}));
    pairs.vectors.keep_rows(pairs.values.size());
    deflated_.add(std::move(pairs));
  }

  [[nodiscard]] bool prefers_lapack(Count wanted) const {
    if (!lanczos_has_room(deflated_.size(), values().size(), wanted)) return true;
    if (options_.solver != Solver::automatic) return options_.solver == Solver::lapack;
    // Rough nanoseconds, as measured on one core.
    const auto n = static_cast<double>(deflated_.size());
    const auto basis = static_cast<double>(basis_size(wanted));
    const double forming = values().empty() ? properties_.matrix_cost : n * properties_.apply_cost;
    const double lanczos_step = properties_.apply_cost + n * basis + basis * basis;
    const double dense_solve = 0.2 * n * n * n;
    const double expected_steps = 2 * basis + 40;
    return forming + dense_solve < expected_steps * lanczos_step;
  }

  [[noreturn]] void fail() const {
    throw NumericalError(fmt::format(
        "the leading singular values of a mode of size {} lie too close together to separate; "
        "try another rank, or `solver=lapack`",
        deflated_.size()));
  }

  GramProperties properties_;
  const SpectralOptions& options_;
  const Context& context_;
  DeflatedGram deflated_;
  Random random_;
  Count copies_to_seek_ = 1;
  // LAPACK misses nothing, so every eigenvalue above this has been seen.
  double complete_down_to_ = std::numeric_limits<double>::infinity();
};

}  // namespace

LeadingVectors leading_left_vectors(GramOperator& gram, const SpectralOptions& options,
                                    const Context& context) {
  const Index size = gram.properties().size;
  if (options.rank < 1 || options.rank > size) {
    throw InvalidArgument(fmt::format("the rank must be from 1 to {}, not {}", size, options.rank));
  }
  if (options.energy && !(*options.energy > 0 && *options.energy <= 1)) {
    throw InvalidArgument(
        fmt::format("the energy must be above 0 and at most 1, not {}", *options.energy));
  }
  const ThreadScope threads(context);
  return Search(gram, options, context).run();
}

double leading_vectors_memory(Index size, Index rank, Solver solver) {
  const bool dense = solver == Solver::lapack || !lanczos_has_room(size, 0, rank);
  return dense ? lapack_memory(size)
               : lanczos_memory(size, rank, std::min<Count>(basis_size(rank), size));
}

}  // namespace cubesvd
