#include "cubesvd/model/queries.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cubesvd/analysis/similarity.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "model/answers.hpp"
#include "model/filled_values.hpp"
#include "model/placed_question.hpp"

namespace cubesvd {
namespace {

bool fills_in_cells(const Model& model) { return model.schema.missing == Missing::ignore; }

bool suggests_tags(const Model& model, const Query& query) {
  return model.holds_taggings() && query.mode == kTag;
}

// The question in indices. Each label that is unknown gets a notice in `answer`.
Query to_query(const Snapshot& snapshot, const Question& question, Hints hints, Answer& answer) {
  const Model& model = snapshot.base();
  const PlacedQuestion placed = place_question(model, question);
  Query query{placed.ranked, std::vector<std::optional<Index>>(placed.labels.size())};
  for (Mode mode = 0; mode < placed.labels.size(); ++mode) {
    if (placed.labels[mode].empty()) continue;
    const std::optional<Index> label =
        find_or_notify(snapshot, mode, placed.labels[mode], answer, hints);
    const bool goes_by_factors = !model.engine && !fills_in_cells(model);
    if (label && goes_by_factors && says_nothing_of(*model.decomposition, mode, *label)) {
      if (may_show(snapshot, mode)) notify_outside_components(model, mode, *label, answer);
      continue;
    }
    query.labels[mode] = label;
  }
  for (const std::string& given : question.given) {
    const std::vector<Index> labels = LiveLabels(snapshot, query.mode).find_all(given);
    query.chosen.insert(query.chosen.end(), labels.begin(), labels.end());
    // Several labels that share the display name are all chosen, which needs no notice.
    if (labels.size() < 2) find_or_notify(snapshot, query.mode, given, answer, hints);
  }
  return query;
}

void notify_left_out(Count known, Answer& answer) {
  if (known == 0) return;
  add_notice(answer, "answers that the data holds already",
             fmt::format("left out {} that the data holds already; `keep-known` lists those too",
                         counted(known, "answer")));
}

Ranking rank_by_engine(const Snapshot& snapshot, const Query& query, Count count, bool keeps_known,
                       Answer& answer) {
  const Model& model = snapshot.base();
  const RankingEngine& engine = *snapshot.engine();
  // Users expect a post's own tags to be left out, so that case needs no notice.
  if (query.leaves_out_known && !keeps_known && !suggests_tags(model, query) &&
      !engine.repeats_known(query.mode))
    notify_left_out(allowed_known_answers(engine, query).size(), answer);
  if (!model.holds_taggings() && !engine.is_trained_for(query.mode))
    add_notice(
        answer, "a mode that was not trained for",
        fmt::format(
            "the model was not trained with `predict={}`, so this answer comes from counting alone",
            printable(model.modes[query.mode].name())));
  return keeps_known ? rank_with_known_first(engine, query, count) : engine.rank(query, count);
}

Ranking rank_by_decomposition(const Model& model, const Query& query, Count count, bool keeps_known,
                              Answer& answer) {
  if (!fills_in_cells(model)) {
    Conditions conditions;
    for (const auto label : query.labels) conditions.push_back(label ? Shape{*label} : Shape{});
    return rank_indices(*model.decomposition, query.mode, conditions, count, query.allowed);
  }
  std::vector<bool> is_known(model.modes[query.mode].size(), false);
  if (query.leaves_out_known && !keeps_known) is_known = mark_known_cells(model, query);
  Count left_out = 0;
  for (Index label = 0; label < is_known.size(); ++label) {
    if (is_known[label] && is_allowed(query.allowed, label)) ++left_out;
  }
  notify_left_out(left_out, answer);
  return rank_filled_values(model, query, is_known, count);
}

std::vector<std::string> reasons_for(const Snapshot& snapshot, const Query& query, Index label) {
  const Model& model = snapshot.base();
  const RankingEngine* engine = snapshot.engine();
  if (engine == nullptr) return {"the decomposition has this value there"};
  if (std::ranges::count(engine->known_answers(query), label, &Scored::index) > 0)
    return {"the data holds it already"};
  std::vector<std::string> texts;
  for (const Reason& reason : engine->explain(query, label))
    texts.push_back(describe_reason(snapshot, query, reason));
  if (!texts.empty()) return texts;
  if (engine->is_trained_for(query.mode) && model.method != "auto" && model.method != "mix")
    return {fmt::format("it has this score by {}: {}", model.method,
                        recommender_named(model.method).summary)};
  return {"nothing in particular speaks for it"};
}

}  // namespace

Answer recommend(const Snapshot& snapshot, const Question& question, Count count, Hints hints,
                 const AnswerOptions& options) {
  const Model& model = snapshot.base();
  Answer answer;
  Query query = to_query(snapshot, question, hints, answer);
  require_may_show(snapshot, query.mode);
  if (snapshot.is_public() && (options.keeps_known || options.explains))
    throw Forbidden("keep-known and explain tell which rows the data holds, so neither is public");
  if (snapshot.is_public() && model.engine && snapshot.engine()->repeats_known(query.mode))
    throw Forbidden("this model's method lists the rows that the data holds, so it is not public");
  query.leaves_out_known = !snapshot.is_public();
  const LiveLabels labels(snapshot, query.mode);
  if (!options.prefix.empty()) query.allowed = labels.starting_with(options.prefix);

  // Excluded labels are taken out of a longer list, so that they change no other label's score.
  std::vector<Index> excluded;
  for (const std::string& label : options.excluded)
    std::ranges::copy(labels.find_all(label), std::back_inserter(excluded));
  count = std::min<Count>(count, labels.size());
  const Count wanted = count + excluded.size();
  Ranking best = model.engine ? rank_by_engine(snapshot, query, wanted, options.keeps_known, answer)
                              : rank_by_decomposition(model, query, wanted + query.chosen.size(),
                                                      options.keeps_known, answer);
  excluded.insert(excluded.end(), query.chosen.begin(), query.chosen.end());
  std::ranges::sort(excluded);
  std::erase_if(best,
                [&](const Scored& one) { return std::ranges::binary_search(excluded, one.index); });
  best.resize(std::min(best.size(), count));

  add_results(labels, best, answer);
  if (options.explains) {
    for (Count i = 0; i < best.size(); ++i)
      answer.results[i].reasons = reasons_for(snapshot, query, best[i].index);
  }
  const bool is_for_post =
      question.at.empty() && !question.ranked && query.mode == mode_of_role(model, kTag);
  answer.mode = is_for_post && model.holds_taggings() ? "tag" : labels.name();
  if (is_for_post && !model.engine && !model.known_cells)
    add_notice(answer, "a model without taggings",
               "a decomposition holds no taggings, so it may suggest tags that the post has; a "
               "trained model does not");
  return answer;
}

Answer ask(const Snapshot& snapshot, const Question& question, Count count,
           const AnswerOptions& options, Hints hints) {
  require_valid(question);
  return recommend(snapshot, question, count, hints, options);
}

}  // namespace cubesvd
