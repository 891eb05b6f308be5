#include "cubesvd/model/queries.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cubesvd/analysis/similarity.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"

namespace cubesvd {
namespace {

// To find near spellings takes a pass over all labels, so only the first few notices have them.
constexpr Count kMostSpellingHints = 3;

std::optional<Index> find_or_notify(const Vocabulary& labels, std::string_view label,
                                    Answer& answer, Hints hints = Hints::spelling) {
  const auto index = labels.find(label);
  const bool suggests = hints == Hints::spelling && answer.notices.size() < kMostSpellingHints;
  if (!index && !trim(label).empty())
    answer.notices.push_back(labels.describe_unknown(label, suggests) +
                             "; the answer does without it");
  if (auto doubt = labels.describe_doubt(label)) answer.notices.push_back(std::move(*doubt));
  return index;
}

void add_results(const Vocabulary& labels, const Ranking& ranking, Answer& answer) {
  for (const auto [index, score] : ranking)
    answer.results.push_back({labels.shown(index), score, labels.label(index)});
}

std::string outside_components(const Model& model, Mode mode, Index index) {
  return fmt::format("the model's components say nothing of the {} {}; a higher rank may",
                     model.modes[mode].name(), in_quotes(model.modes[mode].shown(index)));
}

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

// A model that was only decomposed does not know which tags the post had in the data.
Answer recommend_by_decomposition(const Model& model, const Request& request, Count count,
                                  Hints hints) {
  const std::array modes = tagging_order(names_of(model.modes));
  const Vocabulary& tags = model.modes[modes[kTag]];
  std::vector<std::string> at(3);
  at[modes[kUser]] = request.user;
  at[modes[kItem]] = request.item;
  count = std::min<Count>(count, tags.size());
  Answer answer = rank_labels(model, modes[kTag], at, count + request.given.size(), hints);
  for (const std::string& given : request.given) {
    const auto tag = find_or_notify(tags, given, answer, hints);
    std::erase_if(answer.results,
                  [&](const Suggestion& result) { return tag && result.id == tags.label(*tag); });
  }
  answer.results.resize(std::min(answer.results.size(), count));
  answer.notices.emplace_back(
      "a decomposition holds no taggings, so it may suggest tags that the post has; a trained "
      "model does not");
  return answer;
}

}  // namespace

Answer recommend(const Model& model, const Request& request, Count count, Hints hints) {
  if (!model.recommender) return recommend_by_decomposition(model, request, count, hints);
  Answer answer;
  Query query{find_or_notify(model.modes[kUser], request.user, answer, hints),
              find_or_notify(model.modes[kItem], request.item, answer, hints)};
  for (const std::string& given : request.given) {
    if (const auto tag = find_or_notify(model.modes[kTag], given, answer, hints))
      query.given.push_back(*tag);
  }
  add_results(model.modes[kTag], model.recommender->recommend(std::move(query), count), answer);
  return answer;
}

Answer similar(const Model& model, const ModeRef& mode, std::string_view label, Count count) {
  const Mode position = mode.in(model.modes);
  const Vocabulary& labels = model.modes[position];
  const Index index = labels.at(label);
  Answer answer{.mode = labels.name(), .measure = "cosine"};
  find_or_notify(labels, label, answer);
  add_results(labels, similar_indices(*model.decomposition, position, index, count), answer);
  if (answer.results.empty() && count > 0)
    answer.notices.push_back(outside_components(model, position, index));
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
    if (const auto index = find_or_notify(known, term, answer))
      terms.push_back({*index, idf.empty() ? 1 : idf[*index]});
  }
  if (terms.empty()) throw DataError(known.describe_unknown(asked.empty() ? labels[0] : asked[0]));
  add_results(model.modes[searched],
              search_indices(*model.decomposition, given, terms, searched, count), answer);
  if (answer.results.empty() && count > 0)
    answer.notices.push_back(outside_components(model, given, terms[0].index));
  return answer;
}

Answer rank_labels(const Model& model, const ModeRef& mode, const std::vector<std::string>& at,
                   Count count, Hints hints) {
  const Mode ranked = mode.in(model.modes);
  if (at.size() != model.modes.size()) throw InvalidArgument("each mode needs one label");
  Answer answer{.mode = model.modes[ranked].name()};
  Conditions conditions(at.size());
  for (Mode other = 0; other < at.size(); ++other) {
    const auto index = other == ranked
                           ? std::nullopt
                           : find_or_notify(model.modes[other], at[other], answer, hints);
    if (!index) continue;
    if (says_nothing_of(*model.decomposition, other, *index)) {
      answer.notices.push_back(outside_components(model, other, *index));
    } else {
      conditions[other] = {*index};
    }
  }
  add_results(model.modes[ranked], rank_indices(*model.decomposition, ranked, conditions, count),
              answer);
  return answer;
}

}  // namespace cubesvd
