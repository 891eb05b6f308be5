#include "model/answers.hpp"

#include <fmt/format.h>

#include <cmath>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"

namespace cubesvd {

namespace {

// If no mode of a trained table is named after people, the users are taken to be the first mode
// that is not predicted. The exception is a mode that names the same things as another, as the head
// of a fact does.
std::optional<Mode> presumed_users(const Model& model) {
  if (!model.engine || std::ranges::any_of(model.modes, names_people, &Vocabulary::name))
    return std::nullopt;
  Mode first = 0;
  while (first < model.modes.size() && model.engine->is_trained_for(first)) ++first;
  for (const auto& [modes, labels] : model.engine->table().rows.roles.same_labels) {
    if (modes.first == first) return std::nullopt;
  }
  return first;
}

bool holds_people(const Model& model, Mode mode) {
  if (names_people(model.modes[mode].name())) return true;
  return model.holds_taggings() ? mode == kUser : mode == presumed_users(model);
}

}  // namespace

bool may_show(const Snapshot& snapshot, Mode mode) {
  if (!snapshot.is_public()) return true;
  const Model& model = snapshot.base();
  if (holds_people(model, mode)) return false;
  if (model.holds_taggings()) return true;
  if (model.engine) return model.engine->is_trained_for(mode);
  // If no mode's name marks it as holding people, then any mode of the decomposition might.
  return std::ranges::any_of(model.modes, names_people, &Vocabulary::name);
}

void require_may_show(const Snapshot& snapshot, Mode mode) {
  if (!may_show(snapshot, mode))
    throw Forbidden(fmt::format("a public answer does not list the labels of {}",
                                in_quotes(snapshot.base().modes[mode].name())));
}

std::optional<Index> find_or_notify(const Snapshot& snapshot, Mode mode, std::string_view label,
                                    Answer& answer, Hints hints) {
  // Finding near spellings takes a pass over all labels, so only the first few notices have them.
  constexpr Count kMostSpellingHints = 3;
  const LiveLabels labels(snapshot, mode);
  // Anyone could compare a personal answer with that for an unknown user, and so learn the
  // person's rows.
  if (snapshot.is_public() && holds_people(snapshot.base(), mode)) {
    if (!trim(label).empty())
      add_notice(answer, "a person's label",
                 "a public answer does without the " + printable(labels.name()));
    return std::nullopt;
  }
  const auto index = labels.find(label);
  if (!may_show(snapshot, mode)) return index;
  const bool suggests = hints == Hints::spelling && answer.notices.size() < kMostSpellingHints;
  if (!index && !trim(label).empty())
    add_notice(answer, "an unknown " + printable(labels.name()),
               labels.describe_unknown(label, suggests) + "; the answer does without it");
  if (auto doubt = labels.describe_doubt(label))
    add_notice(answer, "a label that could be an id or a name", std::move(*doubt));
  return index;
}

Ranking allowed_known_answers(const RankingEngine& engine, const Query& query) {
  Ranking known = engine.known_answers(query);
  std::erase_if(known,
                [&](const Scored& answer) { return !is_allowed(query.allowed, answer.index); });
  for (Scored& answer : known) answer.score = std::max(answer.score, 1.0);
  return known;
}

Ranking rank_with_known_first(const RankingEngine& engine, const Query& query, Count count) {
  if (engine.repeats_known(query.mode)) return engine.rank(query, count);
  Ranking all = allowed_known_answers(engine, query);
  std::ranges::copy(engine.rank(query, count), std::back_inserter(all));
  return all;
}

void add_results(const LiveLabels& labels, const Ranking& ranking, Answer& answer) {
  for (const auto [index, score] : ranking)
    answer.results.push_back({labels.shown(index), score, labels.label(index)});
}

void notify_outside_components(const Model& model, Mode mode, Index index, Answer& answer) {
  const Vocabulary& labels = model.modes[mode];
  add_notice(answer, fmt::format("a {} outside the model's components", printable(labels.name())),
             fmt::format("the model's components say nothing of the {} {}; a higher rank may",
                         labels.name(), in_quotes(labels.shown(index))));
}

std::string describe_reason(const Snapshot& snapshot, const Query& query, const Reason& reason) {
  const Model& model = snapshot.base();
  std::string label =
      model.holds_taggings() && query.mode == kTag ? "the post's tags" : "this question";
  if (const auto given = query.labels[reason.mode]; given && reason.mode != query.mode) {
    const LiveLabels labels(snapshot, reason.mode);
    label = fmt::format("the {} {}", labels.name(), in_quotes(labels.shown(*given)));
  }

  const auto& columns = model.schema.columns;
  const bool counts_rows =
      model.holds_taggings() || (columns && columns->values.empty() && !model.schema.weight);
  const std::string amount = counts_rows
                                 ? "is in " + counted(static_cast<Count>(reason.count), "row")
                                 : fmt::format("has a total of {:.4g}", reason.count);
  const std::string example =
      reason.example ? in_quotes(LiveLabels(snapshot, reason.example_mode).shown(*reason.example))
                     : "";
  return fmt::format(fmt::runtime(reason.wording), fmt::arg("label", label),
                     fmt::arg("amount", amount), fmt::arg("example", example));
}

}  // namespace cubesvd
