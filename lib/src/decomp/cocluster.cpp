#include "cubesvd/decomp/cocluster.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/parallel.hpp"
#include "cubesvd/base/checked.hpp"
#include "cubesvd/base/random.hpp"
#include "cubesvd/base/stopwatch.hpp"
#include "cubesvd/decomp/tucker_model.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "cubesvd/tensor/unfolding.hpp"
#include "decomp/methods/rank_plan.hpp"
#include "decomp/rand_index.hpp"
#include "tensor/entry_tree.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

using Groups = std::vector<std::vector<Index>>;

double p_log_p(double p) { return p > 0 ? p * std::log2(p) : 0; }

double entropy(std::span<const double> amounts, double total) {
  double sum = 0;
  for (const double amount : amounts) sum -= p_log_p(amount / total);
  return sum;
}

std::vector<double> group_totals(std::span<const double> totals, std::span<const Index> groups,
                                 Index count) {
  std::vector sums(count, 0.0);
  for (Count i = 0; i < totals.size(); ++i) sums[groups[i]] += totals[i];
  return sums;
}

// The data and its marginal sums, which all random starts share.
struct Problem {
  Problem(const SparseTensor& tensor, Shape group_counts)
      : x(tensor),
        counts(std::move(group_counts)),
        total(std::accumulate(x.values().begin(), x.values().end(), 0.0)) {
    if (!(total > 0 && std::isfinite(total)) || std::ranges::min(x.values()) < 0)
      throw DataError("co-clustering needs counts or other amounts: none negative, and not all 0");
    for (Mode mode = 0; mode < x.order(); ++mode) {
      trees.emplace_back(x, with_mode_at(all_modes(x.order()), mode, 0), 0, 1);
      totals.push_back(group_totals(x.values(), x.coordinates(mode), x.shape()[mode]));
    }
  }

  [[nodiscard]] DenseTensor blocks(const Groups& groups) const {
    DenseTensor sums(counts);
    const std::vector<Count> strides = strides_of(counts);
    for (Count entry = 0; entry < x.size(); ++entry) {
      Count block = 0;
      for (Mode mode = 0; mode < x.order(); ++mode)
        block += strides[mode] * groups[mode][x.coordinates(mode)[entry]];
      sums.values()[block] += x.values()[entry];
    }
    return sums;
  }

  // The mutual information between the modes' groups, in bits.
  [[nodiscard]] double information(const Groups& groups) const {
    double bits = -entropy(blocks(groups).values(), total);
    for (Mode mode = 0; mode < x.order(); ++mode)
      bits += entropy(group_totals(totals[mode], groups[mode], counts[mode]), total);
    return std::max(bits, 0.0);
  }

  const SparseTensor& x;
  Shape counts;
  double total;
  // For each mode: the entries sorted by that mode first, and the sum of each slice.
  std::vector<EntryTree> trees;
  std::vector<std::vector<double>> totals;
};

// Moves each index of one mode in turn to the group that maximises the mutual information.
//
// Dhillon, Mallela and Modha move all indices at once, each to the nearest group by KL divergence.
// Moving one index at a time computes the exact change of the same objective. It never empties a
// group, and it can move an index into an empty block, where their rule gets stuck on sparse data.
class GroupUpdater {
 public:
  GroupUpdater(const Problem& problem, Groups& groups, Mode mode)
      : problem_(problem),
        tree_(problem.trees[mode]),
        groups_(groups),
        mode_groups_(groups[mode]),
        group_count_(problem.counts[mode]),
        strides_(strides_of(select(problem.counts, tree_.modes()))),
        sizes_(group_count_, 0),
        gains_(group_count_) {
    const Matrix by_group =
        transpose(unfold(permute_modes(problem.blocks(groups), tree_.modes()), 0));
    // One more row holds each group's total.
    shares_ = Matrix(by_group.rows() + 1, group_count_);
    p_log_p_ = shares_;
    profile_.resize(shares_.rows());
    for (Count cell = 0; cell < by_group.rows(); ++cell) {
      for (Index group = 0; group < group_count_; ++group) {
        add(cell, group, by_group(cell, group) / problem.total);
        add(by_group.rows(), group, by_group(cell, group) / problem.total);
      }
    }
    for (const Index group : mode_groups_) ++sizes_[group];
  }

  void run() {
    for (Count entry = 0; entry < tree_.size();) {
      const Index index = tree_.indices(0)[entry];
      entry = gather_profile(entry);
      if (sizes_[mode_groups_[index]] > 1) move_to_best_group(index);
      for (const Count cell : profile_cells_) profile_[cell] = 0;
    }
  }

 private:
  void add(Count cell, Index group, double share) {
    shares_(cell, group) += share;
    p_log_p_(cell, group) = p_log_p(shares_(cell, group));
  }

  // Sums the slice that starts at `entry` by the groups of the other modes, and returns its end.
  Count gather_profile(Count entry) {
    const auto slices = tree_.indices(0);
    profile_cells_.assign(1, profile_.size() - 1);
    for (const Index index = slices[entry]; entry < tree_.size() && slices[entry] == index;
         ++entry) {
      const double share = tree_.values()[entry] / problem_.total;
      Count cell = 0;
      for (Mode level = 1; level < tree_.order(); ++level)
        cell += strides_[level] * groups_[tree_.modes()[level]][tree_.indices(level)[entry]];
      if (profile_[cell] == 0 && share > 0) profile_cells_.push_back(cell);
      profile_[cell] += share;
      profile_.back() += share;
    }
    return entry;
  }

  // Takes the slice's profile out of its group, and adds it to the group that gains most.
  void move_to_best_group(Index index) {
    constexpr double kRoundingError = 1e-9;
    Index& group = mode_groups_[index];
    std::ranges::fill(gains_, 0.0);
    for (const Count cell : profile_cells_) {
      add(cell, group, -profile_[cell]);
      // The information is Σ p log p over the blocks less the same over the groups' totals.
      const double sign = cell + 1 == profile_.size() ? -1 : 1;
      for (Index other = 0; other < group_count_; ++other)
        gains_[other] +=
            sign * (p_log_p(shares_(cell, other) + profile_[cell]) - p_log_p_(cell, other));
    }
    // In a tie, the index stays in its group.
    gains_[group] += kRoundingError * profile_.back();
    --sizes_[group];
    group = static_cast<Index>(std::ranges::max_element(gains_) - gains_.begin());
    ++sizes_[group];
    for (const Count cell : profile_cells_) add(cell, group, profile_[cell]);
  }

  const Problem& problem_;
  const EntryTree& tree_;
  const Groups& groups_;
  std::vector<Index>& mode_groups_;
  Index group_count_;
  std::vector<Count> strides_;
  std::vector<Count> sizes_;
  std::vector<double> gains_;
  // The share of the total in each block, and its p log p. A column is a group of this mode. A row,
  // or cell, is a combination of the other modes' groups.
  Matrix shares_;
  Matrix p_log_p_;
  // The present slice's share in each of those rows, and the rows in which it has one.
  std::vector<double> profile_;
  std::vector<Count> profile_cells_;
};

struct Attempt {
  Groups groups;
  double information = -1;
  Report report{.stop_reason = StopReason::max_sweeps};
};

Attempt run_from_random_start(const Problem& problem, int max_sweeps, Random random,
                              const Context& context) {
  constexpr double kTolerance = 1e-4;
  Attempt result;
  for (Mode mode = 0; mode < problem.x.order(); ++mode) {
    auto& groups = result.groups.emplace_back(problem.x.shape()[mode]);
    // Groups of equal size, shuffled by Fisher-Yates.
    for (Index i = 0; i < groups.size(); ++i) {
      groups[i] = i % problem.counts[mode];
      std::swap(groups[i], groups[random.below(i + 1)]);
    }
  }
  for (; !result.report.converged() && result.report.iterations < max_sweeps;
       ++result.report.iterations) {
    for (Mode mode = 0; mode < problem.x.order(); ++mode) {
      context.check_stop();
      GroupUpdater(problem, result.groups, mode).run();
    }
    const double before = result.information;
    result.information = problem.information(result.groups);
    if (result.information - before <= kTolerance * result.information)
      result.report.stop_reason = StopReason::tolerance;
  }
  return result;
}

void number_by_first_member(std::vector<Index>& groups, Index count) {
  const Index unnumbered = count;
  std::vector numbers(count, unnumbered);
  Index next = 0;
  for (Index& group : groups) {
    if (numbers[group] == unnumbered) numbers[group] = next++;
    group = numbers[group];
  }
}

}  // namespace

Result<Coclustering> cocluster(const SparseTensor& x, const CoclusterOptions& options,
                               const Context& context) {
  const Stopwatch stopwatch;
  const ThreadScope threads(context);
  constexpr Count kMostCompared = 20;
  constexpr Count kMostEntriesForManyStarts = 100'000;
  const int starts = options.restarts.value_or(x.size() <= kMostEntriesForManyStarts ? 20 : 2);
  if (starts < 1 || options.max_sweeps < 1)
    throw InvalidArgument("there must be at least one start and one iteration");
  const Shape asked = for_each_mode(x.shape(), options.groups, "number of groups");
  Shape counts(x.order());
  std::ranges::transform(asked, x.shape(), counts.begin(), std::ranges::min);
  const Count parts = part_count(starts, 1);
  context.require_memory(
      EntryTree::memory(x, x.order() + 1) + 6 * static_cast<double>(parts) * dense_bytes(counts),
      "co-clustering", "ask for fewer groups");
  const Problem problem(x, counts);

  Attempt best;
  // The groups of the starts that lost, for `start_agreement`.
  std::vector<Groups> others;
  for (Count first = 0; first < static_cast<Count>(starts); first += parts) {
    context.checkpoint("clustering", static_cast<double>(first) / starts);
    std::vector<Attempt> attempts(std::min(parts, starts - first));
    for_each_part(attempts.size(), [&](Count i) {
      attempts[i] = run_from_random_start(problem, options.max_sweeps,
                                          Random(options.seed, first + i), context);
    });
    for (Attempt& one : attempts) {
      if (one.information > best.information) std::swap(best, one);
      if (!one.groups.empty() && others.size() < kMostCompared)
        others.push_back(std::move(one.groups));
    }
  }

  Coclustering result{std::move(best.groups), problem.totals, DenseTensor{},
                      -entropy(x.values(), problem.total), best.information};
  for (Mode mode = 0; mode < x.order(); ++mode) {
    if (!others.empty()) result.start_agreement.push_back(0);
    for (const Groups& other : others)
      result.start_agreement[mode] += adjusted_rand_index(result.groups[mode], other[mode]) /
                                      static_cast<double>(others.size());
    number_by_first_member(result.groups[mode], counts[mode]);
    result.information += entropy(problem.totals[mode], problem.total);
  }
  result.information = std::max(result.information, result.information_kept);
  result.blocks = problem.blocks(result.groups);
  if (counts != asked)
    best.report.notices.push_back(
        fmt::format("the groups were cut to {}: a mode has at most one for each label",
                    fmt::join(counts, ",")));
  best.report.seconds = stopwatch.seconds();
  return {std::move(result), std::move(best.report)};
}

DenseTensor reconstruct(const Coclustering& clustering, const Context& context) {
  std::vector<Matrix> memberships;
  for (Mode mode = 0; mode < clustering.groups.size(); ++mode) {
    const auto& groups = clustering.groups[mode];
    const auto& totals = clustering.totals.at(mode);
    const std::vector<double> sums =
        group_totals(totals, groups, clustering.blocks.shape().at(mode));
    context.require_memory(dense_bytes(groups.size(), sums.size()), "the approximation");
    Matrix& shares = memberships.emplace_back(groups.size(), sums.size());
    for (Count i = 0; i < groups.size(); ++i)
      shares(i, groups[i]) = totals[i] > 0 ? totals[i] / sums[groups[i]] : 0;
  }
  return reconstruct(TuckerModel(clustering.blocks, std::move(memberships)), context);
}

}  // namespace cubesvd
