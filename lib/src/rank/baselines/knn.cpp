#include <cmath>

#include "rank/methods.hpp"

// Item-kNN with all neighbours. Take the matrix that marks which labels of a given mode go with
// which answers. An answer's score is the sum of the cosines of its column with the columns of the
// answers that the given label has. With several given modes, their scores add up.
namespace cubesvd {
namespace {

// The cosines are not stored. This walks from the label to its answers, on to the labels that share
// one of them, and on to those labels' answers.
void add_cosine_sums(const QueryContext& context, Mode given_mode, std::span<double> scores) {
  const PatchedRows& labels_of_answer = context.index.pairs(context.query.mode, given_mode);
  const PatchedRows& answers_of_label = context.index.pairs(given_mode, context.query.mode);
  const auto inverse_length = [&](Index answer) {
    return 1 / std::sqrt(static_cast<double>(labels_of_answer[answer].size()));
  };
  std::vector label_weights(context.index.shape()[given_mode], 0.0);
  for (const Index answer : context.answers_with(given_mode).indices) {
    const double weight = inverse_length(answer);
    for (const Index label : labels_of_answer[answer].indices) label_weights[label] += weight;
  }
  std::vector products(scores.size(), 0.0);
  for (Index label = 0; label < label_weights.size(); ++label) {
    if (label_weights[label] == 0) continue;
    for (const Index answer : answers_of_label[label].indices)
      products[answer] += label_weights[label];
  }
  for (Index answer = 0; answer < scores.size(); ++answer) {
    if (products[answer] > 0) scores[answer] += products[answer] * inverse_length(answer);
  }
}

class KnnScorer final : public Scorer {
 public:
  void score(const QueryContext& context, TopAnswers& top) const override {
    std::vector scores(context.index.shape()[context.query.mode], 0.0);
    for (const Mode mode : context.other_modes) add_cosine_sums(context, mode, scores);
    for (Index answer = 0; answer < scores.size(); ++answer) {
      if (scores[answer] > 0) top.offer(answer, scores[answer]);
    }
  }
};

}  // namespace

ScorerPointer knn_scorer(const RankingSetup& /*setup*/) { return std::make_unique<KnnScorer>(); }

}  // namespace cubesvd
