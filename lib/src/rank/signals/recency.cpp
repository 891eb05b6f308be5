#include <cmath>

#include "rank/signals/post_evidence.hpp"

// Whether the tag is in the user's latest posts, and in the item's posts of about the same time.
namespace cubesvd {
namespace {

// This only keeps an empty history from dividing by 0.
constexpr double kTinyWeight = 1e-9;

void fill_recent_share(const QueryContext& context, const Pool& pool, FeatureColumns columns) {
  user_history(context, pool).weighted_share(columns[0], kTinyWeight, [](const UserPost& post) {
    return 1 / ((1 + post.place) * (1 + post.place));
  });
}

void fill_decayed_share(const QueryContext& context, const Pool& pool, FeatureColumns columns) {
  user_history(context, pool).weighted_share(columns[0], kTinyWeight, [](const UserPost& post) {
    return post.decay();
  });
}

void fill_last_use(const QueryContext& context, const Pool& pool, FeatureColumns columns) {
  const auto [latest_share, latest_posts, post_recency, time_recency] = columns.first<4>();
  const auto& history = user_history(context, pool);
  history.weighted_share(latest_share, kTinyWeight,
                         [](const UserPost& post) { return post.is_nearest ? 1.0 : 0.0; });
  latest_posts.set_all(
      static_cast<double>(std::ranges::count_if(history.posts(), &UserPost::is_nearest)));
  // These are reciprocals of how long ago the tag was used, so that 0 stands for never.
  history.maximum(post_recency, [](const UserPost& post) { return 1 / (1 + post.place); });
  history.maximum(time_recency,
                  [](const UserPost& post) { return 1 / std::log(post.distance + 2); });
}

void fill_item_share_in_time(const QueryContext& context, const Pool& pool,
                             FeatureColumns columns) {
  constexpr double kSecondsPerMonth = 30 * 86'400;
  constexpr double kPseudoWeight = 0.1;
  const std::optional<double> now = asked_post(context).now;
  item_posts(context, pool).weighted_share(columns[0], kPseudoWeight, [&](const ItemPost& post) {
    const double months_apart = std::abs(post.time - now.value_or(post.time)) / kSecondsPerMonth;
    return 1 / (1 + months_apart);
  });
}

void propose_history_tags(const QueryContext& context, Pool& pool) {
  for (const UserPost& post : context.once<UserHistory>(context).posts) pool.add(post.tags);
}

std::vector<Explanation> explain_recency(const QueryContext& /*context*/, Index /*tag*/,
                                         const FeatureLookup& /*value_of*/) {
  return {{{"the user gave it lately"},
           {"recent_share", "latest_share", "post_recency", "time_recency"}}};
}

Signal make_recency(const RankingSetup& setup) {
  setup.derived.add<Profiles>(setup.index);
  return {{{{"recent_share"}, fill_recent_share},
           {{"decayed_share"}, fill_decayed_share},
           {{"latest_share", "latest_posts", "post_recency", "time_recency"}, fill_last_use},
           {{"item_share_in_time"}, fill_item_share_in_time}},
          propose_history_tags,
          explain_recency};
}

}  // namespace

SignalRow recency_signal() { return {"recency", make_recency, Task::post_tags}; }

}  // namespace cubesvd
