#pragma once

#include "cubesvd/base/report.hpp"
#include "cubesvd/rank/engine.hpp"
#include "cubesvd/rank/options.hpp"

namespace cubesvd {

enum class Purpose {
  /// All that a model answers: also similar labels, and for taggings under `auto` the items.
  serving,
  /// Only the ranking that the options ask for.
  evaluation,
};

/// The modes that `options` ask to predict, or else the tags.
[[nodiscard]] std::vector<Mode> ranked_modes(const Vocabularies& modes,
                                             const RecommenderOptions& options);

/// Learns to rank the modes that `options` name, or else the tags of user x item x tag.
/// @throws InvalidArgument if the options do not suit the data.
/// @throws LimitExceeded if the job is over the memory budget.
[[nodiscard]] Result<RankingEngine> train_engine(const Dataset& data,
                                                 const RecommenderOptions& options = {},
                                                 Purpose purpose = Purpose::serving,
                                                 const Context& context = {});

/// The engine for more rows and labels. The trees stay as they are, known labels keep their factor
/// rows, and new labels get rows that fit them.
/// @param rows the old ones and the new.
/// @param decomposition the old one with the new labels folded in.
[[nodiscard]] RankingEngine extend(const TrainedTable& old, TableRows rows,
                                   std::shared_ptr<const Decomposition> decomposition,
                                   const Context& context = {});

}  // namespace cubesvd
