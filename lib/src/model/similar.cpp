#include <fmt/format.h>

#include <algorithm>

#include "base/parallel.hpp"
#include "cubesvd/analysis/similarity.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "model/answers.hpp"

namespace cubesvd {
namespace {

// The usage by which labels with little evidence are discounted, or null for no discount.
const Usage* discount_of(const Model& model, Mode mode, Similarity similarity) {
  return similarity == Similarity::usual && !model.usage.empty() ? &model.usage[mode] : nullptr;
}

Ranking nearest_labels(const Snapshot& snapshot, Mode mode, Index label, Count count,
                       Similarity similarity) {
  const Model& model = snapshot.base();
  if (model.engine && similarity == Similarity::usual)
    return snapshot.engine()->similar(mode, label, count);
  if (label >= model.modes[mode].size()) return {};
  Ranking nearest = similar_indices(*model.decomposition, mode, label, count,
                                    discount_of(model, mode, similarity));
  std::erase_if(nearest, [labels = LiveLabels(snapshot, mode)](const Scored& one) {
    return labels.is_gone(one.index);
  });
  return nearest;
}

Suggestion with_count(const Snapshot& snapshot, Mode mode, Scored label) {
  const LiveLabels labels(snapshot, mode);
  Suggestion result{labels.shown(label.index), label.score, labels.label(label.index)};
  const std::vector<Usage>& usage = snapshot.base().usage;
  if (const RankingEngine* engine = snapshot.engine()) {
    result.count = static_cast<Count>(engine->index().entries(mode)[label.index]);
  } else if (!usage.empty()) {
    result.count = static_cast<Count>(usage[mode].entries[label.index]);
  }
  return result;
}

// Whether few users have the label, in a table where other labels have many.
bool is_rare_label(const Snapshot& snapshot, Mode mode, Index label) {
  constexpr double kFewUsers = 2;
  constexpr double kManyUsers = 20;
  const std::vector<double>& trained_counts = snapshot.base().usage[mode].user_counts;
  const RankingEngine* engine = snapshot.engine();
  const double users =
      engine != nullptr ? engine->index().user_count(mode, label) : trained_counts[label];
  return users <= kFewUsers && std::ranges::max(trained_counts) > kManyUsers;
}

}  // namespace

Answer similar(const Snapshot& snapshot, const ModeRef& mode, std::string_view label, Count count,
               Similarity similarity) {
  const Model& model = snapshot.base();
  const Mode position = mode.in(model.modes);
  require_may_show(snapshot, position);
  const LiveLabels labels(snapshot, position);
  const auto found = labels.find(label);
  if (!found) throw UnknownLabel(labels.describe_unknown(label));
  const Index index = *found;
  const bool is_cosine = discount_of(model, position, similarity) == nullptr;
  Answer answer{.mode = labels.name(), .measure = is_cosine ? "cosine" : "similarity"};
  find_or_notify(snapshot, position, label, answer);
  for (const Scored& other : nearest_labels(snapshot, position, index, count, similarity))
    answer.results.push_back(with_count(snapshot, position, other));
  const std::string shown = in_quotes(labels.shown(index));
  if (!is_cosine && is_rare_label(snapshot, position, index))
    add_notice(answer, "a rare label",
               fmt::format("the data says little of {}, so these may be like it by chance", shown));
  if (!answer.results.empty() || count == 0) return answer;
  const bool went_by_factors = (!model.engine || is_cosine) && index < model.modes[position].size();
  if (went_by_factors) {
    notify_outside_components(model, position, index, answer);
  } else {
    add_notice(answer, "a label like no other",
               fmt::format("no other {} is used like {}", labels.name(), shown));
  }
  return answer;
}

SimilarPairs similar_pairs(const Model& model, const ModeRef& mode, Count count,
                           Similarity similarity, const Context& context) {
  constexpr Count kMostSearched = 5000;
  constexpr Count kNeighbours = 5;
  constexpr Count kLabelsPerTask = 16;
  const Mode position = mode.in(model.modes);
  const Usage* const discount = discount_of(model, position, similarity);
  const std::vector<double> entries = model.usage.empty()
                                          ? std::vector(model.modes[position].size(), 0.0)
                                          : model.usage[position].entries;
  const Ranking searched = top_scores(entries, kMostSearched);
  std::vector<Ranking> nearest(searched.size());
  const ThreadScope threads(context);
  parallel_for(
      searched.size(),
      [&](Count i) {
        context.check_stop();
        nearest[i] = nearest_labels(model, position, searched[i].index, kNeighbours, similarity);
      },
      kLabelsPerTask);

  std::map<std::pair<Index, Index>, double> scores;
  for (Count i = 0; i < searched.size(); ++i) {
    // The score is discounted for the neighbour already, and now for this label too.
    const Index label = searched[i].index;
    const double confidence = discount != nullptr ? discount->confidence(label) : 1;
    for (const auto [neighbour, score] : nearest[i])
      scores[std::minmax(label, neighbour)] = score * confidence;
  }
  std::vector<std::pair<std::pair<Index, Index>, double>> ranked(scores.begin(), scores.end());
  std::ranges::stable_sort(ranked, std::greater{}, [](const auto& pair) { return pair.second; });
  SimilarPairs result{model.modes[position].name()};
  for (auto [pair, score] : std::span(ranked).first(std::min(count, ranked.size()))) {
    if (entries[pair.second] > entries[pair.first]) std::swap(pair.first, pair.second);
    result.pairs.push_back({with_count(model, position, {pair.first, score}),
                            with_count(model, position, {pair.second, score})});
  }
  return result;
}

}  // namespace cubesvd
