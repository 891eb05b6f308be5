#pragma once

#include "common/command.hpp"
#include "cubesvd/eval/rank_search.hpp"

// What `train` and `evaluate` share.
namespace cubesvd::app {

/// In the order of SplitKind.
inline const std::vector<std::string_view> split_names{"random", "temporal", "last-post"};

/// `--rank`, `--validation` and `--without`, after those in `own`.
[[nodiscard]] OptionGroup training_option_group(std::vector<Option> own);

/// With `--rank auto` the ranks are left empty.
[[nodiscard]] RecommenderOptions recommender_options(const Call& call, const std::string& method);

/// Sets the ranks of `options` if `--rank auto` asks for it, and returns what was tried.
/// @param validation how to split `train`, unless `--validation` says.
std::vector<RankTrial> choose_ranks(const Call& call, const Dataset& train, SplitKind validation,
                                    RecommenderOptions& options);

}  // namespace cubesvd::app
