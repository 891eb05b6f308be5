#include <algorithm>

#include "analysis/best_of.hpp"
#include "cubesvd/analysis/similarity.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "model/answers.hpp"

namespace cubesvd {
namespace {

// The labels to search by. In a mode of words, those are the words of the texts, less the stop
// words.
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

// Scores each answer by the weighted mean of its scores given each single term.
Ranking search_by_training(const RankingEngine& engine, Mode from, const Ranking& terms,
                           Mode target, Count count) {
  constexpr Count kLeastPerTerm = 200;
  const Count wanted = terms.size() == 1 ? count : std::max(count, kLeastPerTerm);
  std::map<Index, double> sums;
  double weights = 0;
  for (const auto [term, weight] : terms) {
    Query query{target, std::vector<std::optional<Index>>(engine.index().order())};
    query.labels[from] = term;
    const Ranking ranking = from == target ? engine.similar(from, term, wanted)
                                           : rank_with_known_first(engine, query, wanted);
    for (const auto [label, score] : ranking) sums[label] += weight * score;
    weights += weight;
  }
  BestOf best(count);
  for (const auto& [label, sum] : sums) best.offer({label, weights > 0 ? sum / weights : 0});
  return std::move(best).ranking();
}

}  // namespace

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
              model.engine ? search_by_training(*model.engine, given, terms, searched, count)
                           : search_indices(*model.decomposition, given, terms, searched, count),
              answer);
  if (answer.results.empty() && count > 0 && !model.engine)
    notify_outside_components(model, given, terms[0].index, answer);
  return answer;
}

}  // namespace cubesvd
