#include "cubesvd/model/queries.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/best_of.hpp"
#include "cubesvd/analysis/similarity.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "model/answers.hpp"

namespace cubesvd {
namespace {

std::vector<std::string_view> terms_of(const Vocabulary& known, const Schema& schema,
                                       const std::vector<std::string>& texts) {
  const auto& rules = known.spec().words;
  if (!rules) return {texts.begin(), texts.end()};
  std::vector<std::string> common = schema.columns && schema.columns->stop_words
                                        ? *schema.columns->stop_words
                                        : stop_words(rules->language);
  std::ranges::transform(common, common.begin(), word_key);
  std::vector<std::string_view> terms;
  for (const std::string& text : texts) {
    if (!is_utf8(text)) throw DataError(in_quotes(text) + " is not UTF-8");
    // A model from format 1 may have kept words that are on the list.
    std::ranges::copy_if(split_words(text), std::back_inserter(terms), [&](std::string_view word) {
      const auto index = known.find(word);
      return std::ranges::count(common, word_key(word)) == 0 ||
             (index && word_key(known.label(*index)) == word_key(word));
    });
  }
  return terms;
}

// One question, put to whichever part of the model answers it best.
class Asker {
 public:
  /// @param present labels that the question has already, as a post has tags.
  Asker(Snapshot snapshot, Prediction question, std::vector<Index> present = {})
      : snapshot_(std::move(snapshot)),
        model_(snapshot_.base()),
        question_(std::move(question)),
        present_(std::move(present)) {}

  [[nodiscard]] Ranking ranking(Count count) const {
    if (suggests_tags()) return snapshot_.recommender()->recommend(post(), count);
    if (model_.predictor) return snapshot_.predictor()->predict(question_, count);
    Conditions conditions;
    for (const auto label : question_.given) conditions.push_back(label ? Shape{*label} : Shape{});
    return rank_indices(*model_.decomposition, question_.mode, conditions, count,
                        question_.allowed);
  }

  // Those that the data holds, and then the likeliest others.
  [[nodiscard]] Ranking with_known(Count count) const {
    Ranking all = known();
    std::ranges::copy(ranking(count), std::back_inserter(all));
    return all;
  }

  void answer(Count count, const AnswerOptions& options, Answer& result) {
    require_may_show(snapshot_, question_.mode);
    if (snapshot_.is_public() && (options.keeps_known || options.explains))
      throw Forbidden(
          "keep-known and explain tell which rows the data holds, so neither is public");
    question_.leaves_out_known = !snapshot_.is_public();
    const LiveLabels labels(snapshot_, question_.mode);
    if (!options.prefix.empty()) question_.allowed = labels.starting_with(options.prefix);
    std::vector<Index> blocked = present_;
    for (const std::string& label : options.excluded)
      std::ranges::copy(labels.find_all(label), std::back_inserter(blocked));
    std::ranges::sort(blocked);
    count = std::min<Count>(count, labels.size());
    const Count wanted = count + blocked.size() - (suggests_tags() ? present_.size() : 0);
    Ranking best = options.keeps_known ? with_known(wanted) : ranking(wanted);
    std::erase_if(
        best, [&](const Scored& one) { return std::ranges::binary_search(blocked, one.index); });
    best.resize(std::min(best.size(), count));
    result.mode = labels.name();
    add_results(labels, best, result);
    for (Count i = 0; options.explains && i < best.size(); ++i)
      result.results[i].reasons = reasons_for(best[i].index);
    const bool tells_of_known =
        question_.leaves_out_known && !options.keeps_known && !suggests_tags();
    if (const Count held = tells_of_known ? known().size() : 0)
      result.notices.push_back(
          fmt::format("left out {} that the data holds already; `keep-known` lists such",
                      counted(held, "answer")));
    if (model_.predictor && !model_.recommender &&
        !snapshot_.predictor()->is_trained_for(question_.mode))
      result.notices.push_back(fmt::format(
          "the model was not trained with `predict={}`, so this answer comes from counting alone",
          printable(labels.name())));
  }

 private:
  [[nodiscard]] bool suggests_tags() const { return model_.recommender && question_.mode == kTag; }
  [[nodiscard]] Query post() const {
    return {question_.given[kUser], question_.given[kItem], present_, question_.allowed};
  }

  [[nodiscard]] Ranking known() const {
    Ranking held = model_.predictor ? snapshot_.predictor()->known_answers(question_) : Ranking{};
    std::erase_if(held,
                  [&](const Scored& one) { return !is_allowed(question_.allowed, one.index); });
    for (Scored& one : held) one.score = std::max(one.score, 1.0);
    return held;
  }

  [[nodiscard]] std::vector<std::string> reasons_for(Index answer) const {
    if (!model_.predictor) return {"the decomposition has this value there"};
    if (std::ranges::count(known(), answer, &Scored::index) > 0)
      return {"the data holds it already"};
    std::vector<std::string> texts;
    for (const Reason& reason : suggests_tags() ? snapshot_.recommender()->explain(post(), answer)
                                                : snapshot_.predictor()->explain(question_, answer))
      texts.push_back(describe_reason(snapshot_, question_, reason));
    if (!texts.empty()) return texts;
    if (suggests_tags() && model_.method != "auto" && model_.method != "mix")
      return {fmt::format("it has this score by {}: {}", model_.method,
                          recommender_named(model_.method).summary)};
    return {"nothing in particular speaks for it"};
  }

  Snapshot snapshot_;
  const Model& model_;
  Prediction question_;
  std::vector<Index> present_;
};

Prediction find_labels(const Snapshot& snapshot, Mode ranked, const std::vector<std::string>& at,
                       Hints hints, Answer& answer) {
  const Model& model = snapshot.base();
  Prediction question{ranked, std::vector<std::optional<Index>>(at.size())};
  for (Mode mode = 0; mode < at.size(); ++mode) {
    if (mode == ranked || (at[mode] == "*" && !snapshot.has_label(mode, at[mode]))) continue;
    std::optional<Index>& index = question.given[mode] =
        find_or_notify(snapshot, mode, at[mode], answer, hints);
    if (model.predictor || !index || !says_nothing_of(*model.decomposition, mode, *index)) continue;
    if (may_show(snapshot, mode)) answer.notices.push_back(outside_components(model, mode, *index));
    index.reset();
  }
  return question;
}

Ranking search_by_training(const Model& model, Mode from, const Ranking& terms, Mode target,
                           Count count) {
  constexpr Count kLeastPerTerm = 200;
  std::map<Index, double> sums;
  double weights = 0;
  for (const auto [term, weight] : terms) {
    Prediction question{target, std::vector<std::optional<Index>>(model.modes.size())};
    question.given[from] = term;
    const Count wanted = terms.size() == 1 ? count : std::max(count, kLeastPerTerm);
    for (const auto [label, score] : from == target ? model.predictor->similar(from, term, wanted)
                                                    : Asker(model, question).with_known(wanted))
      sums[label] += weight * score;
    weights += weight;
  }
  BestOf best(count);
  for (const auto& [label, sum] : sums) best.offer({label, weights > 0 ? sum / weights : 0});
  return std::move(best).ranking();
}

}  // namespace

Answer recommend(const Snapshot& snapshot, const Request& request, Count count, Hints hints,
                 const AnswerOptions& options) {
  const Model& model = snapshot.base();
  const std::array modes = tagging_modes(model);
  std::vector<std::string> at(3);
  at[modes[kUser]] = request.user;
  at[modes[kItem]] = request.item;
  Answer answer;
  Prediction question = find_labels(snapshot, modes[kTag], at, hints, answer);
  std::vector<Index> present;
  for (const std::string& given : request.given) {
    const std::vector<Index> tags = LiveLabels(snapshot, modes[kTag]).find_all(given);
    present.insert(present.end(), tags.begin(), tags.end());
    // Several tags that share the name are all given, which needs no notice.
    if (tags.size() < 2) find_or_notify(snapshot, modes[kTag], given, answer, hints);
  }
  Asker(snapshot, std::move(question), std::move(present)).answer(count, options, answer);
  if (model.recommender) answer.mode = "tag";
  if (!model.predictor)
    answer.notices.emplace_back(
        "a decomposition holds no taggings, so it may suggest tags that the post has; a trained "
        "model does not");
  return answer;
}

Answer search(const Model& model, const ModeRef& from, const std::vector<std::string>& labels,
              const std::optional<ModeRef>& target, Count count) {
  const Mode given = from.in(model.modes);
  if (!target && model.modes.size() > 2) throw InvalidArgument("`for` is required");
  const Mode searched = target ? target->in(model.modes) : 1 - given;
  if (labels.empty()) throw InvalidArgument("a search needs a label");

  const Vocabulary& known = model.modes[given];
  const std::vector<double>& idf = known.details().weights;
  const std::vector<std::string_view> asked = terms_of(known, model.schema, labels);
  Answer answer{.mode = model.modes[searched].name()};
  Ranking terms;
  for (const std::string_view term : asked) {
    if (const auto index = find_or_notify(model, given, term, answer))
      terms.push_back({*index, idf.empty() ? 1 : idf[*index]});
  }
  if (terms.empty())
    throw UnknownLabel(known.describe_unknown(asked.empty() ? labels[0] : asked[0]));
  add_results({model, searched},
              model.predictor ? search_by_training(model, given, terms, searched, count)
                              : search_indices(*model.decomposition, given, terms, searched, count),
              answer);
  if (answer.results.empty() && count > 0 && !model.predictor)
    answer.notices.push_back(outside_components(model, given, terms[0].index));
  return answer;
}

Answer rank_labels(const Snapshot& snapshot, const ModeRef& mode,
                   const std::vector<std::string>& at, Count count, Hints hints,
                   const AnswerOptions& options) {
  const Model& model = snapshot.base();
  if (at.size() != model.modes.size()) throw InvalidArgument("each mode needs one label");
  Answer answer;
  Asker(snapshot, find_labels(snapshot, mode.in(model.modes), at, hints, answer))
      .answer(count, options, answer);
  return answer;
}

}  // namespace cubesvd
