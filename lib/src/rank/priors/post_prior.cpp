#include "rank/priors/prior.hpp"

// The prior for the tags of a post. There are too many tags to score them all, so it scores those
// that the signals propose.
namespace cubesvd {
namespace {

// The features that the formula reads, in the order of `PostPrior::inputs`.
struct PostPriorInputs {
  explicit PostPriorInputs(std::span<const float> values)
      : by_user(0.4 * values[0] + 0.2 * values[1] + 0.4 * values[2]),
        on_item(0.6 * values[3] + 0.4 * values[4] + 0.1 * values[5]),
        overall(values[6]),
        with_given(values[7] + values[8]) {}

  /// How much the user favours the tag, and how well it suits the item.
  double by_user;
  double on_item;
  /// Its share of all posts.
  double overall;
  /// How well it goes with the tags that the post has.
  double with_given;
};

class PostPrior final : public Prior {
 public:
  [[nodiscard]] std::vector<std::string> outputs() const override {
    return {kPriorFeature, kPriorRankFeature};
  }
  [[nodiscard]] std::vector<std::string> inputs() const override {
    return {"user_share", "decayed_share",      "similar_item_share",
            "item_share", "similar_user_share", "related_to_item",
            "tag_share",  "with_given",         "user_with_given"};
  }
  [[nodiscard]] float chance(std::span<const float> inputs) const override {
    constexpr double kUserOrItem = 0.3;
    constexpr double kUserAndItem = 4;
    constexpr double kPopularity = 0.02;
    constexpr double kWithGiven = 0.2;
    constexpr double kLeastOdds = 1e-5;
    const PostPriorInputs tag(inputs);
    const double odds = kUserOrItem * (tag.by_user + tag.on_item) +
                        kUserAndItem * tag.by_user * tag.on_item + kPopularity * tag.overall +
                        kWithGiven * tag.with_given + kLeastOdds;
    return static_cast<float>(odds / (1 + odds));
  }

  [[nodiscard]] Route route(const QueryContext& context, bool /*has_trees*/) const override {
    return context.has_any_label() || !context.present.empty() ? Route::trees : Route::popularity;
  }

  [[nodiscard]] Shortlist shortlist(const QueryContext& context, Pool& proposed, Count wanted,
                                    const ChancesOf& chances_of) const override {
    constexpr Count kPopularTags = 10;
    const Allowed& allowed = context.query.allowed;
    add_popular(context, kPopularTags, {}, proposed);
    // A filter may pass none of the proposed tags.
    if (!allowed.empty()) add_popular(context, wanted, allowed, proposed);

    // A candidate's rank is among all tags, so that its score does not depend on a filter.
    BestOf best(allowed.empty() ? wanted : proposed.size());
    const std::vector<float> chances = chances_of(proposed);
    for (Count slot = 0; slot < proposed.size(); ++slot) {
      const Index tag = proposed.label(slot);
      if (chances[slot] >= best.threshold() && !std::ranges::binary_search(context.present, tag) &&
          !context.index.is_gone(kTag, tag))
        best.offer({tag, chances[slot]});
    }
    const Ranking ranking = std::move(best).ranking();
    Shortlist listed;
    for (Count place = 0; place < ranking.size() && listed.size() < wanted; ++place) {
      if (is_allowed(allowed, ranking[place].index))
        listed.push_back({ranking[place].index, static_cast<float>(place + 1)});
    }
    return listed;
  }

 private:
  static void add_popular(const QueryContext& context, Count count, const Allowed& allowed,
                          Pool& pool) {
    Count added = 0;
    context.index.visit_by_popularity(kTag, [&](Index tag) {
      if (added == count) return false;
      if (is_allowed(allowed, tag)) {
        pool.add(tag);
        ++added;
      }
      return true;
    });
  }
};

}  // namespace

std::unique_ptr<const Prior> post_prior() { return std::make_unique<PostPrior>(); }

}  // namespace cubesvd
