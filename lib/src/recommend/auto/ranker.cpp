
#include "cubesvd/base/error.hpp"
#include "recommend/auto/boosting.hpp"
#include "recommend/auto/forest.hpp"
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

class Ranker final : public Scorer {
 public:
  explicit Ranker(const RecommenderState& state)
      : forest_(matrix_part(state.parts, kTreesPart)),
        mask_(mask_of(matrix_part(state.parts, kMaskPart))),
        profiles_(*state.taggings) {}

  void score(const Query& query, TopTags& top) const override {
    constexpr Count kRanked = 80;
    if (!query.user && !query.item && query.given.empty()) return;
    const std::vector<Candidate> candidates =
        find_candidates(profiles_, mask_, query, std::max(kRanked, top.count()));
    const std::vector<double> chances = forest_.chances(candidates);
    for (Count i = 0; i < candidates.size(); ++i) top.offer(candidates[i].tag, chances[i]);
  }

 private:
  Forest forest_;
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
