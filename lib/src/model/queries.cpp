#include "cubesvd/model/queries.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cubesvd/analysis/similarity.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"

namespace cubesvd {
namespace {

std::optional<Index> find_or_notify(const Vocabulary& labels, std::string_view label,
                                    Answer& answer) {
  const auto index = labels.find(label);
  if (!index && !trim(label).empty())
    answer.notices.push_back(labels.describe_unknown(label) + "; the answer does without it");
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

std::vector<std::string_view> terms_of(const Vocabulary& known,
                                       const std::vector<std::string>& texts) {
  const auto& rules = known.spec().words;
  if (!rules) return {texts.begin(), texts.end()};
  const std::vector<std::string> common = stop_words(rules->language);
  std::vector<std::string_view> terms;
  for (const std::string& text : texts) {
    if (!is_utf8(text)) throw DataError(in_quotes(text) + " is not UTF-8");
    // The input may have kept its stop words.
    std::ranges::copy_if(split_words(text), std::back_inserter(terms), [&](std::string_view word) {
      const auto index = known.find(word);
      return std::ranges::count(common, word_key(word)) == 0 ||
             (index && word_key(known.label(*index)) == word_key(word));
    });
  }
  return terms;
}

// A model that was only decomposed does not know which tags the post had in the data.
Answer recommend_by_decomposition(const Model& model, const Request& request, Count count) {
  const std::array modes = tagging_order(names_of(model.modes));
  const Vocabulary& tags = model.modes[modes[kTag]];
  std::vector<std::string> at(3);
  at[modes[kUser]] = request.user;
  at[modes[kItem]] = request.item;
  count = std::min<Count>(count, tags.size());
  Answer answer = rank_labels(model, modes[kTag], at, count + request.given.size());
  for (const std::string& given : request.given) {
    const auto tag = find_or_notify(tags, given, answer);
    std::erase_if(answer.results,
                  [&](const Suggestion& result) { return tag && result.id == tags.label(*tag); });
  }
  answer.results.resize(std::min(answer.results.size(), count));
  answer.notices.emplace_back(
      "a decomposition holds no taggings, so it may suggest tags that the post has; `train` makes "
      "a model that does not");
  return answer;
}

}  // namespace

Answer recommend(const Model& model, const Request& request, Count count) {
  if (!model.recommender) return recommend_by_decomposition(model, request, count);
  Answer answer;
  Query query{find_or_notify(model.modes[kUser], request.user, answer),
              find_or_notify(model.modes[kItem], request.item, answer)};
  for (const std::string& given : request.given) {
    if (const auto tag = find_or_notify(model.modes[kTag], given, answer))
      query.given.push_back(*tag);
  }
  add_results(model.modes[kTag], model.recommender->recommend(std::move(query), count), answer);
  return answer;
}

Answer similar(const Model& model, Mode mode, std::string_view label, Count count) {
  if (mode >= model.modes.size()) throw InvalidArgument("the mode is outside the model");
  const Index index = model.modes[mode].at(label);
  Answer answer;
  find_or_notify(model.modes[mode], label, answer);
  add_results(model.modes[mode], similar_indices(*model.decomposition, mode, index, count), answer);
  if (answer.results.empty() && count > 0)
    answer.notices.push_back(outside_components(model, mode, index));
  return answer;
}

Answer search(const Model& model, Mode from, const std::vector<std::string>& labels, Mode target,
              Count count) {
  if (std::max(from, target) >= model.modes.size())
    throw InvalidArgument("the mode is outside the model");
  if (labels.empty()) throw InvalidArgument("a search needs a label");
  const Vocabulary& known = model.modes[from];
  const std::vector<double>& idf = known.details().weights;
  const std::vector<std::string_view> asked = terms_of(known, labels);
  Answer answer;
  Ranking terms;
  for (const std::string_view term : asked) {
    if (const auto index = find_or_notify(known, term, answer))
      terms.push_back({*index, idf.empty() ? 1 : idf[*index]});
  }
  if (terms.empty()) throw DataError(known.describe_unknown(asked.empty() ? labels[0] : asked[0]));
  add_results(model.modes[target], search_indices(*model.decomposition, from, terms, target, count),
              answer);
  if (answer.results.empty() && count > 0)
    answer.notices.push_back(outside_components(model, from, terms[0].index));
  return answer;
}

Answer rank_labels(const Model& model, Mode mode, const std::vector<std::string>& at, Count count) {
  if (at.size() != model.modes.size()) throw InvalidArgument("each mode needs one label");
  Answer answer;
  Conditions conditions(at.size());
  for (Mode other = 0; other < at.size(); ++other) {
    const auto index =
        other == mode ? std::nullopt : find_or_notify(model.modes[other], at[other], answer);
    if (!index) continue;
    if (says_nothing_of(*model.decomposition, other, *index)) {
      answer.notices.push_back(outside_components(model, other, *index));
    } else {
      conditions[other] = {*index};
    }
  }
  const Ranking ranking = rank_indices(*model.decomposition, mode, conditions, count);
  add_results(model.modes[mode], ranking, answer);
  return answer;
}

}  // namespace cubesvd
