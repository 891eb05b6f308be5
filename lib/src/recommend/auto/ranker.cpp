#include "cubesvd/base/error.hpp"
#include "recommend/auto/candidates.hpp"
#include "recommend/auto/examples.hpp"
#include "recommend/learning/boosting.hpp"
#include "recommend/learning/forest.hpp"
#include "recommend/methods.hpp"

namespace cubesvd {
namespace {

constexpr const char* kTreesPart = "ranker_trees";

constexpr const char* kMaskPart = "ranker_mask";

FeatureMask mask_of(const DenseTensor& part) {
  FeatureMask mask{};
  if (part.values().size() != mask.size())
    throw InvalidArgument("the ranker has another set of features");
  std::ranges::transform(part.values(), mask.begin(),
                         [](double used) { return used == 0 ? 0.0F : 1.0F; });
  return mask;
}

// Each reason that may speak for a tag, and the features that carry it.
std::pair<std::vector<Reason>, std::vector<std::vector<Count>>> reasons_to_weigh(
    const Features& features, double uses) {
  using enum Feature;
  using Kind = Reason::Kind;
  const std::vector<std::pair<Reason, std::vector<Feature>>> table{
      {{Kind::counted, kUser, features[user_count]},
       {user_count, user_share, user_share_of_top, fading_share}},
      {{Kind::counted, kItem, features[item_count]},
       {item_count, item_share, item_share_of_top, item_share_in_time}},
      {{Kind::popular, kTag, uses}, {tag_share}},
      {{Kind::recent}, {recent_share, latest_share, posts_since_use, time_since_use}},
      {{Kind::like_label, kItem},
       {alike_share, very_alike_share, recent_alike_share, most_alike, same_crowd_share,
        most_same_crowd}},
      {{Kind::like_label, kUser}, {peer_share, nearest_peer}},
      {{Kind::habit}, {user_conformity, offers_taken}},
      {{Kind::like_answer, kItem}, {related_to_item, fits_item}},
      {{Kind::like_answer, kTag}, {with_given, most_with_given, user_with_given, item_with_given}}};
  std::vector<Reason> reasons;
  std::vector<std::vector<Count>> groups;
  for (const auto& [reason, carriers] : table) {
    if (reason.kind == Kind::habit && (features[item_count] == 0 || features[offers_taken] < 0.5))
      continue;
    reasons.push_back(reason);
    groups.emplace_back();
    for (const Feature feature : carriers) groups.back().push_back(static_cast<Count>(feature));
  }
  return {std::move(reasons), std::move(groups)};
}

class Ranker final : public Scorer {
 public:
  explicit Ranker(const RecommenderState& state)
      : forest_(
            std::make_shared<const Forest>(matrix_part(state.parts, kTreesPart), kFeatureCount)),
        mask_(mask_of(matrix_part(state.parts, kMaskPart))),
        profiles_(*state.taggings) {}
  Ranker(const Ranker& before, const Revision& revision, const LiveTaggings& taggings)
      : forest_(before.forest_), mask_(before.mask_), profiles_(before.profiles_) {
    profiles_.apply(revision, taggings);
  }

  [[nodiscard]] std::shared_ptr<const Scorer> after(const Revision& revision,
                                                    const LiveTaggings& taggings) const override {
    return std::make_shared<const Ranker>(*this, revision, taggings);
  }

  void score(const Query& query, TopTags& top) const override {
    constexpr Count kRanked = 80;
    if (!query.user && !query.item && query.given.empty()) return;
    const std::vector<Candidate> candidates =
        find_candidates(profiles_, mask_, query, std::max(kRanked, top.count()));
    FeatureRows rows;
    for (const auto& [tag, features] : candidates)
      rows.add(features.values, features[Feature::prior]);
    const std::vector<double> chances = forest_->chances(rows);
    for (Count i = 0; i < candidates.size(); ++i) top.offer(candidates[i].tag, chances[i]);
  }

  [[nodiscard]] std::vector<Reason> explain(const Query& query, Index tag) const override {
    Query only = query;
    only.allowed.assign(profiles_.taggings.shape()[kTag], false);
    only.allowed[tag] = true;
    const std::vector<Candidate> found = find_candidates(profiles_, mask_, only, 1);
    if (found.empty()) return {};
    const Features& features = found[0].features;
    auto [reasons, groups] = reasons_to_weigh(features, profiles_.taggings.tag_count(tag));
    return main_reasons(
        std::move(reasons),
        forest_->contributions(features.values, groups, [](std::span<float> values) {
          Features changed;
          std::ranges::copy(values, changed.values.begin());
          return values[static_cast<Count>(Feature::prior)] = static_cast<float>(prior_of(changed));
        }));
  }

 private:
  std::shared_ptr<const Forest> forest_;
  FeatureMask mask_;
  Profiles profiles_;
};

}  // namespace

std::vector<std::string> signal_names() {
  std::vector<std::string> names(kSignals.size());
  std::ranges::transform(kSignals, names.begin(), &Signal::name);
  return names;
}

Parts learn_ranker(const Taggings& taggings, const RecommenderOptions& options,
                   const Context& context) {
  DenseTensor mask({1, kFeatureCount}, Buffer<double>(kFeatureCount, 1.0));
  for (const Signal& signal : kSignals) {
    if (std::ranges::count(options.without, signal.name) == 0) continue;
    std::fill(mask.values().begin() + static_cast<int>(signal.first),
              mask.values().begin() + static_cast<int>(signal.end), 0.0);
  }
  DenseTensor trees = grow_trees(make_examples(taggings, mask_of(mask), options.seed, context),
                                 options.seed, context);
  return {{kTreesPart, std::move(trees)}, {kMaskPart, std::move(mask)}};
}

ScorerPointer ranker_scorer(const RecommenderState& state) {
  return std::make_unique<Ranker>(state);
}

}  // namespace cubesvd
