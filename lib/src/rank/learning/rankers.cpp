#include "rank/learning/rankers.hpp"

#include <fmt/format.h>

#include "base/parallel.hpp"
#include "cubesvd/data/text.hpp"
#include "rank/learning/boosting.hpp"
#include "rank/learning/rounds.hpp"
#include "rank/ranker.hpp"

namespace cubesvd {
namespace {

// Fewer than a question gets, since the weakest candidates teach little.
constexpr Count kShortlistInTraining = 50;

Examples examples_of(const TrainingQuestion& question, const Ranker& ranker,
                     const QueryContext& context) {
  // The weaker wrong candidates are many and alike, so one in four can stand for them.
  constexpr Count kWrongAlwaysKept = 16;
  constexpr Count kOneIn = 4;
  std::optional<Random> sampling = question.negative_sampling;
  Examples examples;
  Shortlist kept;
  Count wrong_so_far = 0;
  for (const Candidate& candidate : ranker.shortlist(context, kShortlistInTraining)) {
    const bool is_right = std::ranges::binary_search(question.right, candidate.label);
    if (!is_right) ++wrong_so_far;
    // A label that occurs only in hidden rows is skipped. A real question could not have it as a
    // candidate, and the trees would learn that a label without rows is a likely answer.
    if (context.index.entries(question.query.mode)[candidate.label] == 0) continue;
    double weight = question.weight;
    if (sampling && !is_right && wrong_so_far > kWrongAlwaysKept) {
      if (sampling->below(kOneIn) > 0) continue;
      weight *= kOneIn;
    }
    if (!is_right && std::ranges::binary_search(question.ignored, candidate.label)) continue;
    kept.push_back(candidate);
    examples.labels.push_back(is_right ? 1 : 0);
    examples.weights.push_back(static_cast<float>(weight));
  }
  examples.rows = ranker.describe(context, kept);
  return examples;
}

void add_examples(const Round& round, const RankerLayout& layout, const RankingSetup& setup,
                  ExampleSets& sets, const Context& context) {
  const Ranker ranker(layout, setup);
  std::vector<Examples> by_question(round.questions.size());
  // Costly questions lie next to each other, so dealing them out in turn balances the threads.
  const Count parts = part_count(by_question.size(), 16);
  for_each_part(parts, [&](Count part) {
    for (Count i = part; i < by_question.size(); i += parts) {
      const TrainingQuestion& question = round.questions[i];
      if (question.query.mode != setup.mode) continue;
      context.check_stop();
      by_question[i] = examples_of(question, ranker, {setup.index, setup.derived, question.query});
    }
  });
  for (Count i = 0; i < by_question.size(); ++i) {
    Examples& set = round.questions[i].is_for_early_stopping ? sets.validation : sets.training;
    set.append(by_question[i]);
    by_question[i] = {};
  }
}

}  // namespace

Report train_rankers(const TableIndex& index, const Vocabularies& labels,
                     std::span<const Mode> modes, const RecommenderOptions& options,
                     TrainedTable& table, const Context& context) {
  const Task task = task_of(index.roles(), modes.front());
  const std::vector<std::string> signals = signals_for(task);
  const auto fit_signals = [&](const TableIndex& rows, std::uint64_t seed, Learned& learned) {
    for (const Mode mode : modes)
      learn_signals(signals, {rows, mode, options.ranks, {}, seed, context}, learned);
  };
  std::map<Mode, ExampleSets> examples;
  const auto ask_about = [&](const Round& round, const TableIndex& visible,
                             const Learned& learned) {
    DerivedIndexes derived;
    for (const Mode mode : modes) {
      const RankingSetup setup{visible, learned, mode, derived};
      table.rankers[mode] = Ranker::new_layout(setup, options.without);
      add_examples(round, table.rankers[mode], setup, examples[mode], context);
    }
  };
  const auto run_round = [&](const Round& round) {
    if (round.questions.empty()) return;
    const TableIndex visible(index.rows().select(round.is_visible, context));
    Learned learned;
    fit_signals(visible, round.seed, learned);
    ask_about(round, visible, learned);
  };

  Report report;
  if (options.validation_rows) {
    fit_signals(index, options.seed, table.learned);
    for (const Mode mode : modes) {
      auto questions = held_out_questions(labels, *options.validation_rows, mode);
      ask_about(validation_round(index, std::move(questions), options.seed), index, table.learned);
    }
    if (!std::ranges::all_of(modes, [&](Mode mode) { return can_grow_trees(examples[mode]); })) {
      report.notices.push_back(
          fmt::format("the `validation` rows are too few to learn to rank {} from, so training "
                      "hides rows of its own",
                      printable(labels[modes.front()].name())));
      examples.clear();
    }
  }
  if (examples.empty()) {
    if (task == Task::post_tags) {
      make_post_rounds(index, options.seed, context, run_round);
    } else {
      make_column_rounds(index, modes, options.seed, context, run_round);
    }
  }

  // The examples are gone before the signals are fitted to all rows, which keeps the peak of memory
  // low.
  std::map<Mode, DenseTensor> trees;
  for (const Mode mode : modes)
    trees[mode] = grow_trees(std::move(examples[mode]), options.seed, context).trees;
  fit_signals(index, options.seed, table.learned);
  DerivedIndexes derived;
  for (const Mode mode : modes) {
    // A tiny table may have had no round.
    if (!table.rankers.contains(mode))
      table.rankers[mode] =
          Ranker::new_layout({index, table.learned, mode, derived}, options.without);
    RankerLayout& layout = table.rankers[mode];
    layout.trees = fmt::format("predict{}_trees", mode);
    table.learned.parts[layout.trees] = {std::move(trees[mode])};
  }
  return report;
}

}  // namespace cubesvd
