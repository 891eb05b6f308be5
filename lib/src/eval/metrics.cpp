#include "cubesvd/eval/metrics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/parallel.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/base/stopwatch.hpp"

namespace cubesvd {
namespace {

struct PostOutcome {
  /// How many of the top 1, the top 2, … are right.
  std::array<double, kListLength> hits{};
  double relevant = 0;
  double ndcg = 0;
  double average_precision = 0;
  double seconds = 0;
};

PostOutcome ask(const Recommender& recommender, const TestPost& post) {
  const Stopwatch stopwatch;
  const Ranking list = recommender.recommend(post.query, kListLength);
  PostOutcome outcome{.relevant = static_cast<double>(post.tag_count),
                      .seconds = stopwatch.seconds()};
  double hits = 0;
  double ideal_gain = 0;
  for (Count n = 0; n < kListLength; ++n) {
    const double gain = 1 / std::log2(static_cast<double>(n + 2));
    if (n < post.tag_count) ideal_gain += gain;
    if (n < list.size() && std::ranges::binary_search(post.known_tags, list[n].index)) {
      outcome.ndcg += gain;
      outcome.average_precision += ++hits / static_cast<double>(n + 1);
    }
    outcome.hits[n] = hits;
  }
  outcome.ndcg /= ideal_gain;
  outcome.average_precision /= std::min<double>(outcome.relevant, kListLength);
  return outcome;
}

Estimate mean_of(std::span<const PostOutcome> outcomes,
                 const std::function<double(const PostOutcome&)>& value) {
  std::vector<double> samples(outcomes.size());
  std::ranges::transform(outcomes, samples.begin(), value);
  return estimate_mean(samples);
}

}  // namespace

Metrics measure(const Recommender& recommender, std::span<const TestPost> posts,
                const Context& context) {
  if (posts.empty()) throw InvalidArgument("there are no test posts");
  const ThreadScope threads(context);
  std::vector<PostOutcome> outcomes(posts.size());
  const Count parts = part_count(posts.size(), 16);
  for_each_part(parts, [&](Count part) {
    for (Count i = part; i < posts.size(); i += parts) {
      // Part 0 runs on the calling thread.
      part == 0 ? context.checkpoint("testing",
                                     static_cast<double>(i) / static_cast<double>(posts.size()))
                : context.check_stop();
      outcomes[i] = ask(recommender, posts[i]);
    }
  });

  Metrics metrics;
  for (Count n = 0; n < kListLength; ++n) {
    const auto precision_of = [n](const PostOutcome& outcome) {
      return outcome.hits[n] / static_cast<double>(n + 1);
    };
    const auto recall_of = [n](const PostOutcome& outcome) {
      return outcome.hits[n] / outcome.relevant;
    };
    const double p = (metrics.precision[n] = mean_of(outcomes, precision_of)).value;
    const double r = (metrics.recall[n] = mean_of(outcomes, recall_of)).value;
    if (p + r == 0) continue;
    // The tangent of F1 at (p, r): its mean is F1, and its spread gives the interval.
    metrics.f1[n] = mean_of(outcomes, [&](const PostOutcome& outcome) {
      return 2 * (r * r * precision_of(outcome) + p * p * recall_of(outcome)) / ((p + r) * (p + r));
    });
  }
  metrics.ndcg = mean_of(outcomes, &PostOutcome::ndcg);
  metrics.mean_average_precision = mean_of(outcomes, &PostOutcome::average_precision);
  std::ranges::sort(outcomes, {}, &PostOutcome::seconds);
  metrics.query_seconds = outcomes[outcomes.size() / 2].seconds;
  return metrics;
}

}  // namespace cubesvd
