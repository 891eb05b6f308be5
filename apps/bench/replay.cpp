#include <algorithm>
#include <map>

#include "benchmarks.hpp"
#include "cubesvd/data/dataset_builder.hpp"
#include "cubesvd/eval/split.hpp"
#include "cubesvd/io/read.hpp"
#include "cubesvd/model/live_model.hpp"
#include "cubesvd/model/queries.hpp"
#include "race.hpp"

namespace cubesvd::app {
namespace {

constexpr Count kListLength = 5;

using PostRows = std::vector<Tagging>;

// The posts, in the order of their first taggings.
std::vector<PostRows> posts_in(const Dataset& data) {
  std::map<std::pair<Index, Index>, PostRows> by_cell;
  for (Count entry = 0; entry < data.times().size(); ++entry) {
    const auto index = [&](Mode mode) { return data.sparse().coordinates(mode)[entry]; };
    const auto label = [&](Mode mode) { return data.modes()[mode].label(index(mode)); };
    by_cell[{index(kUser), index(kItem)}].push_back(
        {label(kUser), label(kItem), label(kTag), data.times()[entry]});
  }
  std::vector<PostRows> posts;
  for (auto& [cell, post] : by_cell) {
    std::ranges::stable_sort(post, {}, &Tagging::time);
    posts.push_back(std::move(post));
  }
  std::ranges::stable_sort(posts, {}, [](const PostRows& post) { return post[0].time; });
  return posts;
}

Model trained_on(std::span<const PostRows> posts, const Vocabularies& modes, const Call& call) {
  DatasetBuilder builder({modes[kUser].spec(), modes[kItem].spec(), modes[kTag].spec()},
                         Repeats::count_once);
  for (const PostRows& post : posts) {
    for (const auto& [user, item, tag, time] : post)
      builder.add(std::array<std::string_view, 3>{user, item, tag}, 1, time);
  }
  return train(std::move(builder).build().value, {.seed = call.seed()}, call.context()).value;
}

// Sums the precision and the recall of one model's suggestions over posts.
struct Accuracy {
  void ask(const Snapshot& model, const PostRows& post) {
    const ModeSpec& tags = model.base().modes[kTag].spec();
    const Answer answer = recommend(model, {post[0].user, post[0].item}, kListLength, Hints::none);
    const auto is_in_post = [&](const Suggestion& tag) {
      return std::ranges::any_of(
          post, [&](const Tagging& one) { return tags.key(one.tag) == tags.key(tag.id); });
    };
    const auto hits = static_cast<double>(std::ranges::count_if(answer.results, is_in_post));
    precision += hits / kListLength;
    recall += hits / static_cast<double>(post.size());
    ++posts;
  }
  [[nodiscard]] Json row(std::string_view name) const {
    return {
        {"model", name},
        {"posts", posts},
        {"f1_at_5", 2 * precision * recall / (precision + recall) / static_cast<double>(posts)}};
  }

  double precision = 0;
  double recall = 0;
  Count posts = 0;
};

void run_replay(const Call& call) {
  constexpr Count kPeriods = 10;
  constexpr Count kPostsPerFoldIn = 100;
  const Dataset data = call.take(read_taggings(call.operands()[0], {}, call.context()));
  const Split parts = split(data, SplitKind::temporal, call.seed(), call.context());
  std::vector<PostRows> posts = posts_in(parts.train);
  const Count training_posts = posts.size();
  std::ranges::move(posts_in(parts.test), std::back_inserter(posts));

  const Model frozen = trained_on(std::span(posts).first(training_posts), data.modes(), call);
  const LiveOptions options{
      .max_backlog = data.times().size(), .folds_in_background = false, .context = call.context()};
  LiveModel live(frozen, options);
  LiveModel without_fold_in(frozen, options);
  // In the order of `models` below.
  std::array<Accuracy, 5> accuracy;
  for (Count round = 0; round < kPeriods; ++round) {
    const auto start_of = [&](Count part) {
      return training_posts + (posts.size() - training_posts) * part / kPeriods;
    };
    const Model retrained =
        round == 0 ? frozen
                   : trained_on(std::span(posts).first(start_of(round)), data.modes(), call);
    LiveModel live_retrained(retrained, options);
    for (Count i = start_of(round); i < start_of(round + 1); ++i) {
      const std::array models{Snapshot(frozen), Snapshot(retrained), live.snapshot(),
                              without_fold_in.snapshot(), live_retrained.snapshot()};
      for (Count k = 0; k < models.size(); ++k) accuracy[k].ask(models[k], posts[i]);
      for (LiveModel* model : {&live, &without_fold_in, &live_retrained}) model->add(posts[i]);
      if (i % kPostsPerFoldIn != 0) continue;
      live.fold();
      live_retrained.fold();
    }
  }
  print_results(call, {accuracy[0].row("frozen"), accuracy[1].row("trained before each tenth"),
                       accuracy[2].row("live"), accuracy[3].row("live, without fold-in"),
                       accuracy[4].row("live, and trained before each tenth")});
}

}  // namespace

Command replay_benchmark() {
  return {.name = "replay",
          .usage = "INPUT",
          .summary =
              "Ask for the tags of each of the newest tenth of the posts, and then add it to a "
              "live model",
          .examples = {"user_taggedmovies-timestamps.dat"},
          .run = run_replay};
}

}  // namespace cubesvd::app
