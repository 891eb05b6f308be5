#include "training.hpp"

#include <fmt/format.h>

namespace cubesvd::app {

OptionGroup training_option_group(std::vector<Option> own) {
  own.insert(
      own.end(),
      {{"rank", "R,...|auto",
        "of the factors (default: 32, and 64 for pitf); auto searches it for hosvd and svd"},
       {"validation", "SPLIT",
        "how --rank auto splits the training data (default: as --split does, or else random)"},
       {"without", "SIGNAL,...",
        fmt::format("train auto without some of {}", fmt::join(signal_names(), ", "))}});
  return {"Training", std::move(own)};
}

RecommenderOptions recommender_options(const Call& call, const std::string& method) {
  RecommenderOptions options{method, call.text("rank") == "auto" ? Shape{} : call.sizes("rank"),
                             call.list("without"), call.seed()};
  // A mistyped name should not wait for the data to be read.
  std::ignore = truncates_hosvd(method);
  std::ignore = call.choice("validation", split_names);
  return options;
}

std::vector<RankTrial> choose_ranks(const Call& call, const Dataset& train, SplitKind validation,
                                    RecommenderOptions& options) {
  if (call.text("rank") != "auto" || !truncates_hosvd(options.method)) return {};
  if (const auto given = call.choice("validation", split_names))
    validation = static_cast<SplitKind>(*given);
  RankChoice choice = search_ranks(train, options, validation, call.context());
  options.ranks = choice.ranks;
  call.notify(fmt::format("chose rank {} for {}, of {} tried on a {} split of the training data",
                          fmt::join(choice.ranks, ","), options.method, choice.trials.size(),
                          split_names[static_cast<Count>(validation)]));
  return std::move(choice.trials);
}

}  // namespace cubesvd::app
