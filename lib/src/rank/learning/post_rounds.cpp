#include <cmath>

#include "rank/learning/rounds.hpp"
#include "rank/learning/shuffle.hpp"

namespace cubesvd {
namespace {

constexpr Count kMostPostQuestions = 20'000;

class PostSampler {
 public:
  PostSampler(const TableIndex& index, std::uint64_t seed)
      : posts_(index.posts()),
        taggings_(index.size()),
        random_(seed),
        histories_(index.shape()[kUser]),
        posts_asked_(histories_.size(), 0) {
    const auto latest_first = [&](Index post) {
      return std::pair(-posts_.post(post).time, Random(seed, post).next());
    };
    for (Index user = 0; user < histories_.size(); ++user) {
      histories_[user].assign(posts_.of_user(user).begin(), posts_.of_user(user).end());
      std::ranges::sort(histories_[user], {}, latest_first);
    }
  }

  // Asks users about their latest post that has not been asked about yet, and hides it and all
  // later ones. The users who were asked least come first.
  Round hide_latest_posts(Count most_questions) {
    constexpr Count kMostPostsPerUser = 30;
    // What is left must be like the whole.
    constexpr double kMostHiddenShare = 0.15;
    std::vector<std::tuple<Count, std::uint64_t, Index>> queue;
    for (Index user = 0; user < histories_.size(); ++user) {
      if (posts_asked_[user] < std::min(kMostPostsPerUser, histories_[user].size()))
        queue.emplace_back(posts_asked_[user], random_.next(), user);
    }
    std::ranges::sort(queue);

    Round round{std::vector(taggings_, true)};
    double may_hide = kMostHiddenShare * static_cast<double>(taggings_);
    for (const auto& [later_posts, tie_break, user] : queue) {
      if (may_hide <= 0 || round.questions.size() >= most_questions) break;
      for (const Index post : std::span(histories_[user]).first(later_posts + 1)) {
        const Count tags = posts_.tags(post).size();
        for (Count i = 0; i < tags; ++i) round.is_visible[posts_.first_entry(post) + i] = false;
        may_hide -= static_cast<double>(tags);
      }
      // Older posts count for less, so that busy users do not outweigh the others.
      const double weight = 1 / std::sqrt(1 + static_cast<double>(later_posts));
      ask_about_new_post(histories_[user][later_posts], weight, round);
      ++posts_asked_[user];
    }
    return round;
  }

  // Hides a tenth of the taggings, and asks about the posts that this leaves incomplete.
  Round hide_single_tags(Count most_questions) {
    constexpr double kWeight = 0.5;
    Round round{std::vector(taggings_, true)};
    for (Index post = 0; post < posts_.size(); ++post) {
      const auto tags = posts_.tags(post).indices;
      std::vector<Index> visible_tags;
      for (Count i = 0; i < tags.size(); ++i) {
        const bool is_visible = random_.below(10) > 0;
        round.is_visible[posts_.first_entry(post) + i] = is_visible;
        if (is_visible) visible_tags.push_back(tags[i]);
      }
      if (!visible_tags.empty() && visible_tags.size() < tags.size())
        round.questions.push_back(question_about(post, std::move(visible_tags), kWeight));
    }
    shuffle(std::span(round.questions), random_);
    round.questions.resize(std::min(round.questions.size(), most_questions));
    return round;
  }

 private:
  [[nodiscard]] TrainingQuestion question_about(Index number, std::vector<Index> given,
                                                double weight) const {
    constexpr Count kUsersPerEarlyStopper = 8;
    const Post post = posts_.post(number);
    const auto tags = posts_.tags(number).indices;
    return {.query = {kTag, {post.user, post.item, std::nullopt}, std::move(given)},
            .right = {tags.begin(), tags.end()},
            .weight = weight,
            .is_for_early_stopping = Random(post.user).below(kUsersPerEarlyStopper) == 0};
  }

  // One post in four is asked about a second time, as if the user had typed about half of its tags.
  void ask_about_new_post(Index post, double weight, Round& round) {
    round.questions.push_back(question_about(post, {}, weight));
    if (random_.below(4) > 0) return;
    const auto tags = posts_.tags(post).indices;
    std::vector<Index> typed;
    for (const Index tag : tags) {
      if (random_.below(2) == 0) typed.push_back(tag);
    }
    if (!typed.empty() && typed.size() < tags.size())
      round.questions.push_back(question_about(post, std::move(typed), weight));
  }

  const PostIndex& posts_;
  Count taggings_;
  Random random_;
  /// Each user's posts, the latest first, and how many of them have been asked about.
  std::vector<std::vector<Index>> histories_;
  std::vector<Count> posts_asked_;
};

void require_memory_for_posts(const TableIndex& index, const Context& context) {
  // About 50 candidates of 46 features for each question, of which XGBoost makes several copies.
  constexpr double kBytesPerQuestion = 4.5 * 50 * 46 * sizeof(float);
  constexpr double kBytesPerTagging = 400;
  const Count questions = std::min(kMostPostQuestions, 4 * index.posts().size());
  context.require_memory(kBytesPerQuestion * static_cast<double>(questions) +
                             kBytesPerTagging * static_cast<double>(index.size()),
                         "training auto");
}

}  // namespace

void make_post_rounds(const TableIndex& index, std::uint64_t seed, const Context& context,
                      const TakeRound& take) {
  // Each round indexes the taggings anew, so large data gets fewer rounds.
  constexpr Count kMostTaggingsIndexed = 24'000'000;
  constexpr Count kRoundsPerSingleTagRound = 12;
  constexpr double kShareOfTrainingTime = 0.3;
  require_memory_for_posts(index, context);
  const Count rounds = std::clamp<Count>(kMostTaggingsIndexed / (index.size() + 1), 3, 120);
  PostSampler sampler(index, seed);
  Count asked = 0;
  for (Count number = 0; number < rounds && asked < kMostPostQuestions; ++number) {
    const double progress = std::max(static_cast<double>(number) / static_cast<double>(rounds),
                                     static_cast<double>(asked) / kMostPostQuestions);
    context.checkpoint("hiding posts", kShareOfTrainingTime * progress);
    const Count left = kMostPostQuestions - asked;
    const bool hides_single_tags = number % kRoundsPerSingleTagRound == 0;
    const Round round = hides_single_tags
                            ? sampler.hide_single_tags(std::min(left, kMostPostQuestions / 10))
                            : sampler.hide_latest_posts(left);
    if (round.questions.empty() && !hides_single_tags) break;
    take(round);
    asked += round.questions.size();
  }
}

}  // namespace cubesvd
