#include <algorithm>
#include <cmath>

#include "cubesvd/base/random.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "rank/learning/boosting.hpp"
#include "rank/learning/forest.hpp"
#include "rank/learning/softmax_cp.hpp"
#include "support/check.hpp"

namespace cubesvd::test {
namespace {

constexpr Count kExampleFeatures = 5;

// The answer is right where two features interact. One feature is a small count, so that many
// values fall on a threshold exactly.
Examples noisy_examples(Count count, Random& random) {
  Examples examples;
  for (Count i = 0; i < count; ++i) {
    std::array<float, kExampleFeatures> features{};
    for (float& feature : features) feature = static_cast<float>(random.uniform());
    features[0] = static_cast<float>(random.below(4));
    const bool is_likely = (features[0] >= 2) != (features[1] > 0.6F);
    examples.rows.add(features, 0.1F + 0.5F * features[2]);
    examples.labels.push_back(random.uniform() < (is_likely ? 0.8 : 0.1) ? 1 : 0);
    examples.weights.push_back(1);
  }
  return examples;
}

// The loss, written from its formula and not from the code that trains.
double cross_entropy(const SparseTensor& x, Mode answer, const std::vector<Matrix>& embeddings) {
  const Matrix& answers = embeddings[answer];
  double loss = 0;
  for (Count entry = 0; entry < x.size(); ++entry) {
    std::vector<std::span<const double>> rows;
    for (Mode mode = 0; mode < x.order(); ++mode) {
      if (mode != answer) rows.push_back(embeddings[mode].row(x.coordinates(mode)[entry]));
    }
    Values query(answers.columns());
    kSoftmaxCpRule.combine(rows, query);
    double partition = 0;
    for (Index label = 0; label < answers.rows(); ++label)
      partition += std::exp(dot(answers.row(label), query));
    loss += std::log(partition) - dot(answers.row(x.coordinates(answer)[entry]), query);
  }
  return loss;
}

SparseTensor a_few_ones(const Shape& shape, Random& random) {
  Entries entries(shape.size());
  for (Index first = 0; first < shape[0]; ++first) {
    Shape cell{first};
    for (Mode mode = 1; mode < shape.size(); ++mode)
      cell.push_back(static_cast<Index>(random.below(shape[mode])));
    entries.add(cell, 1);
  }
  return {shape, std::move(entries)};
}

}  // namespace

BOOST_AUTO_TEST_SUITE(learning_test)

BOOST_AUTO_TEST_CASE(the_saved_trees_predict_what_xgboost_does) {
  Random random(7);
  const ExampleSets sets{noisy_examples(20'000, random), noisy_examples(4000, random)};
  const GrownTrees grown = grow_trees(sets, 1, {});
  BOOST_REQUIRE_GT(grown.trees.shape()[0], 10);
  const Values expected(grown.validation_log_odds.begin(), grown.validation_log_odds.end());
  BOOST_CHECK(
      near(Forest(grown.trees, kExampleFeatures).log_odds(sets.validation.rows), expected, 1e-5));
}

BOOST_AUTO_TEST_CASE(the_softmax_gradient_matches_central_differences) {
  constexpr Index kRank = 3;
  constexpr double kStep = 1e-5;
  constexpr Mode kAnswer = 1;
  Random random(3);
  for (const Shape& shape : {Shape{9, 5}, Shape{9, 6, 3}, Shape{9, 4, 3, 2}}) {
    const SparseTensor x = a_few_ones(shape, random);
    std::vector<Matrix> embeddings;
    for (Mode mode = 0; mode < shape.size(); ++mode) {
      Matrix& rows = embeddings.emplace_back(shape[mode], mode == kAnswer ? kRank + 1 : 2 * kRank);
      for (double& value : rows.values()) value = random.uniform() - 0.5;
    }
    const std::vector<Matrix> gradients = softmax_gradients(x, kAnswer, kSoftmaxCpRule, embeddings);
    for (Mode mode = 0; mode < shape.size(); ++mode) {
      Values slopes;
      for (double& value : embeddings[mode].values()) {
        const double original = value;
        value = original + kStep;
        const double above = cross_entropy(x, kAnswer, embeddings);
        value = original - kStep;
        const double below = cross_entropy(x, kAnswer, embeddings);
        value = original;
        slopes.push_back((above - below) / (2 * kStep));
      }
      BOOST_CHECK(near(gradients[mode].values(), slopes, 1e-5));
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
