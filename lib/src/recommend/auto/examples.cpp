#include "recommend/auto/examples.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/parallel.hpp"
#include "cubesvd/base/random.hpp"
#include "recommend/auto/candidates.hpp"

namespace cubesvd {
namespace {

constexpr Count kCandidates = 50;
constexpr Count kMostQuestions = 20'000;
// How far back in a user's history a post may be asked about.
constexpr Count kDeepest = 30;
// The share of the taggings that one round may hide, so that what is left is like the whole.
constexpr double kMostHidden = 0.15;
constexpr Count kValidationEvery = 8;

struct Question {
  Query query;
  Index post = 0;
  double weight = 1;
};

// What one round hides, and asks.
struct Round {
  std::vector<bool> visible;
  std::vector<Question> questions;
};

class HoldOutSampler {
 public:
  HoldOutSampler(const Taggings& taggings, std::uint64_t seed)
      : taggings_(taggings),
        random_(seed),
        histories_(taggings.shape()[kUser]),
        asked_(histories_.size(), 0) {
    for (Index user = 0; user < histories_.size(); ++user) {
      const auto posts = taggings.user_posts().indices(user);
      histories_[user].assign(posts.begin(), posts.end());
      std::ranges::sort(histories_[user], {}, [&](Index post) {
        return std::pair(-taggings.posts()[post].time, Random(seed, post).next());
      });
    }
  }

  // Asks users about the latest post that they have not been asked about, the least asked first.
  Round latest_posts(Count most) {
    std::vector<std::tuple<Count, std::uint64_t, Index>> queue;
    for (Index user = 0; user < histories_.size(); ++user) {
      if (asked_[user] < std::min(kDeepest, histories_[user].size()))
        queue.emplace_back(asked_[user], random_.next(), user);
    }
    std::ranges::sort(queue);
    Round round{std::vector(taggings_.size(), true), {}};
    double allowance = kMostHidden * static_cast<double>(taggings_.size());
    for (const auto& [depth, draw, user] : queue) {
      if (allowance <= 0 || round.questions.size() >= most) break;
      for (const Index post : std::span(histories_[user]).first(depth + 1)) {
        const auto offsets = taggings_.post_tags().offsets();
        for (Count i = offsets[post]; i < offsets[post + 1]; ++i, --allowance)
          round.visible[i] = false;
      }
      ask_about_new_post(histories_[user][asked_[user]++],
                         1 / std::sqrt(1 + static_cast<double>(depth)), round);
    }
    return round;
  }

  // Hides a tenth of the taggings, and asks about the posts that they leave incomplete.
  Round missing_tags(Count most) {
    Round round{std::vector(taggings_.size(), true), {}};
    for (Index post = 0; post < taggings_.posts().size(); ++post) {
      Question question{{taggings_.posts()[post].user, taggings_.posts()[post].item}, post, 0.5};
      const auto tags = taggings_.post_tags().indices(post);
      for (Count i = taggings_.post_tags().offsets()[post]; const Index tag : tags) {
        const bool is_visible = random_.below(10) > 0;
        round.visible[i++] = is_visible;
        if (is_visible) question.query.given.push_back(tag);
      }
      if (!question.query.given.empty() && question.query.given.size() < tags.size())
        round.questions.push_back(std::move(question));
    }
    for (Count i = 1; i < round.questions.size(); ++i)
      std::swap(round.questions[i], round.questions[random_.below(i + 1)]);
    round.questions.resize(std::min(round.questions.size(), most));
    return round;
  }

 private:
  // Now and then also as a user would who has typed some of its tags.
  void ask_about_new_post(Index post, double weight, Round& round) {
    Question question{{taggings_.posts()[post].user, taggings_.posts()[post].item}, post, weight};
    round.questions.push_back(question);
    const auto tags = taggings_.post_tags().indices(post);
    if (random_.below(4) > 0) return;
    std::ranges::copy_if(tags, std::back_inserter(question.query.given),
                         [&](Index) { return random_.below(2) == 0; });
    if (!question.query.given.empty() && question.query.given.size() < tags.size())
      round.questions.push_back(question);
  }

  const Taggings& taggings_;
  Random random_;
  std::vector<std::vector<Index>> histories_;
  std::vector<Count> asked_;
};

void answer(const Taggings& taggings, const FeatureMask& mask, const Round& round,
            ExampleSets& sets, const Context& context) {
  if (round.questions.empty()) return;
  const Taggings visible = taggings.subset(round.visible, context);
  const Profiles profiles(visible);
  std::vector<std::vector<Candidate>> candidates(round.questions.size());
  const Count parts = part_count(candidates.size(), 16);
  for_each_part(parts, [&](Count part) {
    for (Count i = part; i < candidates.size(); i += parts)
      candidates[i] = find_candidates(profiles, mask, round.questions[i].query, kCandidates);
  });
  for (Count i = 0; i < candidates.size(); ++i) {
    const Question& question = round.questions[i];
    Examples& examples =
        Random(*question.query.user).below(kValidationEvery) == 0 ? sets.validation : sets.training;
    for (const auto& [tag, features] : candidates[i]) {
      // A tag that only hidden posts have would be a candidate for no other reason.
      if (visible.tag_counts()[tag] == 0) continue;
      examples.add(features.values, features[Feature::prior],
                   std::ranges::binary_search(taggings.post_tags().indices(question.post), tag),
                   question.weight);
    }
  }
}

}  // namespace

ExampleSets make_examples(const Taggings& taggings, const FeatureMask& mask, std::uint64_t seed,
                          const Context& context) {
  constexpr double kCopiesInTraining = 4.5;
  const Count most_rows = kCandidates * std::min(kMostQuestions, 4 * taggings.posts().size());
  context.require_memory(kCopiesInTraining * static_cast<double>(most_rows * sizeof(Features)) +
                             400 * static_cast<double>(taggings.size()),
                         "training auto");
  // Each round indexes the taggings anew, which is what large data pays for.
  const Count rounds = std::clamp<Count>(24'000'000 / (taggings.size() + 1), 3, 120);
  HoldOutSampler sampler(taggings, seed);
  ExampleSets sets;
  Count left = kMostQuestions;
  for (Count number = 0; number < rounds && left > 0; ++number) {
    context.checkpoint(
        "hiding posts",
        0.3 * std::max(static_cast<double>(number) / static_cast<double>(rounds),
                       1 - static_cast<double>(left) / static_cast<double>(kMostQuestions)));
    const bool is_partial = number % 12 == 0;
    const Round round = is_partial ? sampler.missing_tags(std::min(left, kMostQuestions / 10))
                                   : sampler.latest_posts(left);
    if (round.questions.empty() && !is_partial) break;
    answer(taggings, mask, round, sets, context);
    left -= std::min(left, round.questions.size());
  }
  return sets;
}

}  // namespace cubesvd
