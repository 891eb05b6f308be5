#include "cubesvd/tasks/evaluate.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/filters.hpp"
#include "cubesvd/data/text.hpp"
#include "cubesvd/io/read.hpp"
#include "cubesvd/model/model.hpp"
#include "cubesvd/rank/training.hpp"
#include "data/matching.hpp"
#include "rank/table_rows.hpp"
#include "tasks/held_out.hpp"

namespace cubesvd {
namespace {

std::vector<MethodInfo> methods_to_evaluate(const EvaluateOptions& options) {
  const bool predicts_column = !options.training.predicted.empty();
  std::vector<std::string> names = options.methods;
  if (names.size() == 1 && (names[0] == "all" || (names[0] == "auto" && predicts_column)))
    names = predicts_column ? predictor_names() : recommender_names();
  if (names.empty()) throw InvalidArgument("`method` needs a name");
  std::vector<MethodInfo> methods;
  methods.reserve(names.size());
  for (const std::string& name : names) methods.push_back(recommender_named(name));
  require_valid(options.training, methods);
  return methods;
}

// Marks the answers of validation rows as also true, so that the filtered rank of a test answer
// ignores them.
void add_true_answers(std::vector<HeldOutQuestion>& questions,
                      const std::vector<HeldOutQuestion>& validation) {
  std::map<std::vector<std::optional<Index>>, const HeldOutQuestion*> by_labels;
  for (const HeldOutQuestion& question : validation) {
    // Only the ranked mode may lack a label. Labels that training has not seen all look alike here,
    // so a question with one of them cannot be matched.
    if (std::ranges::count(question.query.labels, std::optional<Index>()) == 1)
      by_labels[question.query.labels] = &question;
  }
  for (HeldOutQuestion& question : questions) {
    const auto same = by_labels.find(question.query.labels);
    if (same == by_labels.end()) continue;
    for (const RightAnswer& answer : same->second->answers) {
      if (answer.label) question.also_true.push_back(*answer.label);
    }
  }
}

Count count_rows_in_training(const RankingEngine& engine,
                             std::span<const HeldOutQuestion> questions) {
  Count rows = 0;
  for (const HeldOutQuestion& question : questions) {
    for (const Scored& known : engine.known_answers(question.query)) {
      const auto answer =
          std::ranges::find(question.answers, std::optional(known.index), &RightAnswer::label);
      if (answer != question.answers.end()) rows += answer->rows;
    }
  }
  return rows;
}

// The ranks of the decomposition that the method scores by, or else the one rank that was given or
// chosen.
Shape ranks_to_report(const RankingEngine& engine, const RecommenderOptions& options) {
  if (!decomposition_for(options.method).empty())
    return engine.table().learned.decomposition->ranks();
  if (options.ranks.empty() || options.method == "auto") return {};
  return {std::ranges::max(options.ranks)};
}

// Scores the methods on one split after the other.
class RankingEvaluator {
 public:
  RankingEvaluator(const EvaluateOptions& options, const Context& context)
      : options_(options), methods_(methods_to_evaluate(options)), context_(context) {
    Scorecard& card = result_.value;
    if (suggests_tags()) {
      card.title = "Tag recommendation";
      card.explanation =
          "Each held-out post gets one list of tags. Precision and recall are means over the "
          "posts, and F1 is their harmonic mean. nDCG and MAP are of the whole list.";
    } else {
      card.title = "Predicting a column";
      card.explanation =
          "MRR is the mean, over the held-out rows, of one over the right answer's place, and "
          "hits@3 is the share of rows that have it among the first three. Recall and nDCG are "
          "means over the questions. More is better.";
    }
  }

  [[nodiscard]] Report& report() { return result_.report; }
  [[nodiscard]] Result<Scorecard> result() && { return std::move(result_); }

  void score_splits(const Dataset& data, SplitPlan plan, const InputOptions& scaling) {
    if (suggests_tags()) std::ranges::replace(plan.kinds, SplitKind::last, SplitKind::last_post);
    const Roles roles = roles_for(data, options_.training);
    SplitOptions splitting{.seed = options_.training.seed};
    // Tags are also suggested for posts that have some, so a random split takes single taggings.
    if (!suggests_tags()) splitting.together = roles.together;
    const Mode first_given = ranked_modes(data.modes(), options_.training).front() == 0 ? 1 : 0;
    const std::optional<Mode> people = people_mode(data.modes());
    splitting.users = people.value_or(first_given);
    if (!people && std::ranges::count(plan.kinds, SplitKind::last) > 0)
      report().notices.push_back(
          fmt::format("no column's name tells of users, so the last rows are those of each {}",
                      printable(data.modes()[first_given].name())));
    const Report splits =
        for_each_split(data, plan, splitting, context_, [&](const Split& split_data, auto kind) {
          score(report().take(with_scaled_training(split_data, scaling, context_)), kind);
        });
    report().notices.insert(report().notices.end(), splits.notices.begin(), splits.notices.end());
  }

  void score_test_data(const Split& split_data) {
    score(split_data, std::nullopt);
    for (Mode mode = 0; mode < split_data.train.modes().size(); ++mode) {
      const Vocabulary& known = split_data.train.modes()[mode];
      const Vocabulary& tested = split_data.test.modes()[mode];
      if (std::ranges::any_of(report().take(match_labels(known, tested)),
                              &std::optional<Index>::has_value))
        continue;
      report().notices.push_back(fmt::format(
          "no test {} is known to training: the test starts with {}, and training with {}",
          known.name(), in_quotes(tested.label(0)), in_quotes(known.label(0))));
    }
  }

 private:
  [[nodiscard]] bool suggests_tags() const { return options_.training.predicted.empty(); }

  void require_usable(const Dataset& data) const {
    require_trainable(data);
    const auto uses_values = [](const MethodInfo& method) {
      return !decomposition_for(method.name).empty();
    };
    if (suggests_tags() && data.schema().weight && std::ranges::none_of(methods_, uses_values))
      throw InvalidArgument("only the decompositions use the values, so leave out `weight`");
  }

  // Adds an empty SplitScores for the mode, and returns the mode's questions.
  std::vector<HeldOutQuestion> start_scores(const Split& split_data, std::optional<SplitKind> kind,
                                            Mode mode) {
    const Vocabularies& labels = split_data.train.modes();
    std::vector<HeldOutQuestion> questions = held_out_questions(labels, split_data.test, mode);
    if (const auto& validation = options_.training.validation_rows)
      add_true_answers(questions, held_out_questions(labels, *validation, mode));
    SplitScores& scores = result_.value.splits.emplace_back(
        SplitScores{split_name(kind), row_count(split_data.train), row_count(split_data.test)});
    if (suggests_tags()) {
      scores.test_posts = questions.size();
    } else {
      scores.predicted = labels[mode].name();
    }
    return questions;
  }

  void notify_rows_in_training(Count rows, Count test_rows) {
    if (rows == 0) return;
    const std::string noun = suggests_tags() ? "test tagging" : "test row";
    const std::string subject = counted(rows, noun + " is", noun + "s are");
    const std::string_view consequence =
        suggests_tags() ? ", and can only count as missed"
                        : "; only the method repeat lists such answers, so the others miss them";
    report().notices.push_back(fmt::format("{}{} also in the training data{}",
                                           rows == test_rows && rows > 1 ? "all " : "", subject,
                                           consequence));
  }

  void score(const Split& split_data, std::optional<SplitKind> kind) {
    require_usable(split_data.train);
    const std::vector<Mode> modes = ranked_modes(split_data.train.modes(), options_.training);
    const Count first_split = result_.value.splits.size();
    std::vector<std::vector<HeldOutQuestion>> questions;
    questions.reserve(modes.size());
    for (const Mode mode : modes) questions.push_back(start_scores(split_data, kind, mode));

    for (const MethodInfo& method : methods_) {
      RecommenderOptions training = accepted_by(method, options_.training);
      // A search for the rank splits the training rows in the way that the user chose for the test.
      const std::vector<RankTrial> trials = report().take(
          settle_ranks(split_data.train, training, kind.value_or(SplitKind::random), context_));
      Result<RankingEngine> trained =
          train_engine(split_data.train, training, Purpose::evaluation, context_);
      const double seconds = trained.report.seconds;
      const RankingEngine engine = report().take(std::move(trained));
      if (&method == &methods_.front())
        notify_rows_in_training(count_rows_in_training(engine, questions.front()),
                                row_count(split_data.test));
      for (Count i = 0; i < modes.size(); ++i) {
        MethodScores scores = measure(engine, questions[i], options_.list_length, context_);
        scores.method = training.method;
        scores.ranks = ranks_to_report(engine, training);
        scores.train_seconds = seconds;
        scores.trials = trials;
        result_.value.splits[first_split + i].methods.push_back(std::move(scores));
      }
    }
  }

  const EvaluateOptions& options_;
  std::vector<MethodInfo> methods_;
  const Context& context_;
  Result<Scorecard> result_;
};

}  // namespace

Result<Scorecard> evaluate(const Dataset& data, const EvaluateOptions& options,
                           const Context& context) {
  const SplitPlan plan(options.splits, options.cut, false);
  RankingEvaluator evaluator(options, context);
  evaluator.score_splits(data, plan, {});
  return std::move(evaluator).result();
}

Result<Scorecard> evaluate(const Split& split_data, const EvaluateOptions& options,
                           const Context& context) {
  const SplitPlan plan(options.splits, options.cut, true);
  RankingEvaluator evaluator(options, context);
  evaluator.score_test_data(split_data);
  return std::move(evaluator).result();
}

Result<Scorecard> evaluate(const Input& input, const std::optional<Input>& test,
                           InputOptions reading, const EvaluateOptions& options,
                           const Context& context) {
  const SplitPlan plan(options.splits, options.cut, test.has_value());
  RankingEvaluator evaluator(options, context);
  Report& report = evaluator.report();
  reading = suited_to(options.training, std::move(reading));
  Dataset data =
      as_sparse(report.take(read_dataset(input, before_splitting(reading), context)), context);
  if (test) {
    Split split_data{std::move(data),
                     as_sparse(report.take(read_held_out(*test, reading, context)), context)};
    evaluator.score_test_data(
        report.take(with_scaled_training(std::move(split_data), reading, context)));
  } else {
    evaluator.score_splits(data, plan, reading);
  }
  return std::move(evaluator).result();
}

}  // namespace cubesvd
