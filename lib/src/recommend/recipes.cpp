#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "cubesvd/decomp/decompose.hpp"
#include "recommend/methods.hpp"

namespace cubesvd {
namespace {

const std::vector<Recipe>& recipe_table() {
  static const std::vector<Recipe> table = [] {
    const std::vector<std::string_view> ranked{"rank", "rank=auto"};
    std::vector<Recipe> rows{
        {{"auto", "boosted trees over counts and neighbours", {"without", "predict", "together"}},
         ranker_scorer,
         {},
         learn_ranker},
        {{"svd", "the SVD of the tag x post matrix", ranked}, svd_scorer, "hosvd"},
        {{"popular", "the most used tags"}, popular_scorer},
        {{"mix", "the user's and the item's tag shares"}, mix_scorer},
        {{"recency", "the user's recent tags and the item's"}, recency_scorer},
        {{"folkrank", "a random walk from the user and the item"}, folkrank_scorer},
        {{"penalty-reward", "the item's tags, kept diverse"}, penalty_reward_scorer},
        {{"pitf", "pairwise interaction tensor factorisation", ranked},
         pitf_scorer,
         {},
         learn_pitf,
         extend_pitf,
         kPitfTables},
    };
    // Every decomposition recommends by its value in the cell. They follow the default.
    auto place = rows.begin();
    for (const MethodInfo& method : decomposition_methods())
      place =
          rows.insert(place + 1, {{method.name, method.summary, ranked}, cell_scorer, method.name});
    return rows;
  }();
  return table;
}

}  // namespace

std::span<const MethodInfo> recommender_methods() {
  static const std::vector<MethodInfo> all = infos_of(recipe_table());
  return all;
}

const Recipe& recipe_for(std::string_view name) {
  return recipe_table()[find_method(recommender_methods(), name)];
}

const MethodInfo& recommender_named(std::string_view name) { return recipe_for(name).info; }

std::string_view decomposition_for(std::string_view method) {
  return recipe_for(method).decomposition;
}

std::vector<std::string> recommender_names() {
  std::vector<std::string> names;
  for (const MethodInfo& method : recommender_methods()) names.emplace_back(method.name);
  return names;
}

Settings settings_of(const RecommenderOptions& options) {
  Settings settings{{"seed", options.seed}};
  if (!options.ranks.empty()) settings["rank"] = options.ranks;
  if (options.searches_rank) settings["rank"] = std::string("auto");
  if (!options.without.empty()) settings["without"] = options.without;
  if (!options.predicted.empty()) settings["predict"] = options.predicted;
  if (options.together) settings["together"] = std::vector{*options.together};
  return settings;
}

RecommenderOptions accepted_by(const MethodInfo& method, RecommenderOptions options) {
  options.method = method.name;
  if (!method.accepts("rank")) options.ranks.clear();
  if (!method.accepts("without")) options.without.clear();
  if (!method.accepts("rank=auto")) {
    options.searches_rank = false;
    options.validation.reset();
  }
  return options;
}

void require_valid(const RecommenderOptions& options, std::span<const MethodInfo> methods) {
  require_accepted(settings_of(options), methods, recommender_methods());
  if (options.searches_rank && !options.ranks.empty())
    throw InvalidArgument("give ranks or `rank=auto`, not both");
  if (!options.predicted.empty() && !options.without.empty())
    throw InvalidArgument("`without` is for suggesting tags, so it cannot go with `predict`");
  if (options.together && options.predicted.empty())
    throw InvalidArgument("`together` needs `predict`");
  if (options.validation && !options.searches_rank)
    throw InvalidArgument("`validation` needs `rank=auto`");
  for (const std::string& signal : options.without) {
    if (std::ranges::count(signal_names(), signal) == 0)
      throw InvalidArgument(fmt::format("there is no signal {}; the signals are {}",
                                        in_quotes(signal), fmt::join(signal_names(), ", ")));
  }
}

}  // namespace cubesvd
