#pragma once

#include <functional>

#include "cubesvd/base/random.hpp"
#include "cubesvd/rank/held_out.hpp"
#include "rank/index/table_index.hpp"

// The trees learn from questions about rows that the signals cannot see. A round of training hides
// some rows, fits the signals to the rest, and asks about the hidden ones.
namespace cubesvd {

struct TrainingQuestion {
  Query query;
  /// Ascending.
  std::vector<Index> right;
  /// True answers that are neither right nor wrong for this question, ascending.
  std::vector<Index> ignored;
  double weight = 1;
  /// Whether it decides when to stop growing trees, and so does not shape them.
  bool is_for_early_stopping = false;
  /// If it is set, only a sample of the weaker wrong candidates is kept, drawn with this.
  std::optional<Random> negative_sampling;
};

struct Round {
  /// For each cell of the table.
  std::vector<bool> is_visible;
  std::vector<TrainingQuestion> questions;
  /// For fitting the signals.
  std::uint64_t seed = kDefaultSeed;
};

using TakeRound = std::function<void(const Round&)>;

/// Rounds for the tags of posts. They hide each user's latest posts in turn, and some single tags.
/// No feature of a post is ever computed from that post or from its user's later ones.
void make_post_rounds(const TableIndex& index, std::uint64_t seed, const Context& context,
                      const TakeRound& take);

/// Rounds for any columns. They hide rows at random, and those that come together all at once.
void make_column_rounds(const TableIndex& index, std::span<const Mode> modes, std::uint64_t seed,
                        const Context& context, const TakeRound& take);

/// One round that hides nothing, and asks about rows that the user has held out.
[[nodiscard]] Round validation_round(const TableIndex& index,
                                     std::vector<HeldOutQuestion> questions, std::uint64_t seed);

}  // namespace cubesvd
