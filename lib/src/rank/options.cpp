#include "cubesvd/rank/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "rank/methods.hpp"

namespace cubesvd {

Settings settings_of(const RecommenderOptions& options) {
  Settings settings{{"seed", options.seed}};
  if (!options.ranks.empty()) settings["rank"] = options.ranks;
  if (options.searches_rank) settings["rank"] = std::string("auto");
  if (!options.without.empty()) settings["without"] = options.without;
  if (!options.predicted.empty()) settings["predict"] = options.predicted;
  if (options.together) settings["together"] = std::vector{*options.together};
  if (options.validation_rows) settings["validation"] = true;
  return settings;
}

RecommenderOptions accepted_by(const MethodInfo& method, RecommenderOptions options) {
  options.method = method.name;
  // When `auto` predicts a column, the ranks are those of its HO-SVD.
  const bool has_hosvd = method.name == "auto" && !options.predicted.empty();
  if (!method.accepts("rank") && !has_hosvd) options.ranks.clear();
  if (!method.accepts("without")) options.without.clear();
  if (!method.accepts("validation")) options.validation_rows = nullptr;
  if (!method.accepts("rank=auto")) {
    options.searches_rank = false;
    options.validation.reset();
  }
  return options;
}

void require_valid(const RecommenderOptions& options, std::span<const MethodInfo> methods) {
  const bool predicts_column = !options.predicted.empty();
  require_accepted(settings_of(options), methods, recommender_methods());
  for (const MethodInfo& method : methods) {
    const std::optional<Task> task = ranking_method(method.name).task;
    if (task == Task::column && !predicts_column)
      throw InvalidArgument(fmt::format("`method={}` needs `predict`", method.name));
    if (task == Task::post_tags && predicts_column)
      throw InvalidArgument(
          fmt::format("`method={}` suggests tags, so it cannot go with `predict`", method.name));
  }
  if (options.searches_rank && !options.ranks.empty())
    throw InvalidArgument("give ranks or `rank=auto`, not both");
  if (options.searches_rank && predicts_column)
    throw InvalidArgument("`rank=auto` is for suggesting tags, so it cannot go with `predict`");
  if (options.together && !predicts_column) throw InvalidArgument("`together` needs `predict`");
  if (options.validation && !options.searches_rank)
    throw InvalidArgument("`validation` needs `rank=auto` when it names a split");
  const std::vector<std::string> signals = signal_names(predicts_column);
  for (const std::string& signal : options.without) {
    if (std::ranges::count(signals, signal) > 0) continue;
    throw InvalidArgument(fmt::format("`without` knows no signal {} for {}; the signals are {}",
                                      in_quotes(signal), predicts_column ? "`predict`" : "tags",
                                      fmt::join(signals, ", ")));
  }
}

void require_valid(const RecommenderOptions& options) {
  MethodInfo method = recommender_named(options.method);
  method.options.emplace_back("rank");
  require_valid(options, {&method, 1});
}

}  // namespace cubesvd
