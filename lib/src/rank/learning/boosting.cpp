#include "rank/learning/boosting.hpp"

#include <xgboost/c_api.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <nlohmann/json.hpp>

#include "cubesvd/base/error.hpp"
#include "rank/learning/forest.hpp"

namespace cubesvd {
namespace {

constexpr int kMostTrees = 300;
// Early stopping: how many trees may follow the best one without improving on it.
constexpr int kPatience = 25;
constexpr std::ptrdiff_t kFewestRightAnswers = 30;

using Handle = std::unique_ptr<void, int (*)(void*)>;

void check(int status) {
  if (status != 0) throw NumericalError(std::string("XGBoost failed: ") + XGBGetLastError());
}

// The features move out of `examples`, so that only XGBoost then holds them.
Handle to_matrix(Examples& examples, int threads) {
  const FeatureRows rows = std::move(examples.rows);
  DMatrixHandle matrix = nullptr;
  check(XGDMatrixCreateFromMat_omp(rows.values.data(), rows.size(), rows.width(), NAN, &matrix,
                                   threads));
  Handle owner(matrix, XGDMatrixFree);
  check(XGDMatrixSetFloatInfo(matrix, "label", examples.labels.data(), rows.size()));
  check(XGDMatrixSetFloatInfo(matrix, "weight", examples.weights.data(), rows.size()));
  check(XGDMatrixSetFloatInfo(matrix, "base_margin", rows.margins.data(), rows.size()));
  return owner;
}

Handle make_booster(std::array<DMatrixHandle, 2> matrices, std::uint64_t seed, int threads) {
  BoosterHandle booster = nullptr;
  check(XGBoosterCreate(matrices.data(), matrices.size(), &booster));
  Handle owner(booster, XGBoosterFree);
  const std::vector<std::pair<const char*, std::string>> settings{
      {"objective", "binary:logistic"},
      {"tree_method", "hist"},
      {"max_depth", std::to_string(Forest::kDepth)},
      {"max_bin", "64"},
      {"eta", "0.08"},
      {"lambda", "30"},
      {"min_child_weight", "5"},
      {"colsample_bytree", "0.5"},
      {"seed", std::to_string(seed % (1U << 31U))},
      {"nthread", std::to_string(threads)}};
  for (const auto& [name, value] : settings) check(XGBoosterSetParam(booster, name, value.c_str()));
  return owner;
}

// The log-odds under all trees so far. They are valid until the next call to XGBoost.
std::span<const float> predict_log_odds(BoosterHandle booster, DMatrixHandle matrix) {
  // Type 1 asks for margins, and the iterations 0 to 0 stand for all.
  constexpr const char* kMargins =
      R"({"type": 1, "training": false, "iteration_begin": 0, "iteration_end": 0, "strict_shape": false})";
  const bst_ulong* shape = nullptr;
  bst_ulong dimensions = 0;
  const float* margins = nullptr;
  check(XGBoosterPredictFromDMatrix(booster, matrix, kMargins, &shape, &dimensions, &margins));
  return {margins, shape[0]};
}

double log_loss(std::span<const float> log_odds, const Examples& examples) {
  double loss = 0;
  for (Count i = 0; i < examples.labels.size(); ++i) {
    const float odds_against_truth = examples.labels[i] > 0 ? -log_odds[i] : log_odds[i];
    loss += examples.weights[i] * std::log1p(std::exp(odds_against_truth));
  }
  return loss;
}

// Copies XGBoost's node `from`, and all below it, to the node `to` of a complete tree. Where
// XGBoost's tree ends early, all leaves of the complete one below that point get the same value.
void copy_subtree(const nlohmann::json& tree, int from, Count to, std::span<double> row) {
  // XGBoost keeps a leaf's value in the place of a threshold.
  const float threshold_or_value = tree.at("split_conditions").at(from);
  if (to >= Forest::kInnerNodes) {
    row[Forest::kInnerNodes + to] = threshold_or_value;
    return;
  }
  int left = tree.at("left_children").at(from);
  int right = tree.at("right_children").at(from);
  if (left < 0) {
    left = from;
    right = from;
  } else {
    row[to] = tree.at("split_indices").at(from);
    row[Forest::kInnerNodes + to] = threshold_or_value;
  }
  copy_subtree(tree, left, 2 * to + 1, row);
  copy_subtree(tree, right, 2 * to + 2, row);
}

DenseTensor first_trees(BoosterHandle booster, Index count) {
  bst_ulong length = 0;
  const char* text = nullptr;
  check(XGBoosterSaveModelToBuffer(booster, R"({"format": "json"})", &length, &text));
  const auto model = nlohmann::json::parse(text, text + length);
  const auto& trees = model.at("learner").at("gradient_booster").at("model").at("trees");
  DenseTensor rows({count, Forest::kRowLength});
  for (Count i = 0; i < count; ++i)
    copy_subtree(trees.at(i), 0, 0, rows.values().subspan(i * Forest::kRowLength));
  return rows;
}

}  // namespace

bool can_grow_trees(const ExampleSets& sets) {
  return std::ranges::count(sets.training.labels, 1.0F) >= kFewestRightAnswers &&
         std::ranges::count(sets.validation.labels, 1.0F) >= kFewestRightAnswers;
}

GrownTrees grow_trees(ExampleSets sets, std::uint64_t seed, const Context& context) {
  if (!can_grow_trees(sets)) return {DenseTensor({0, Forest::kRowLength})};
  const Handle training = to_matrix(sets.training, context.thread_count());
  const Handle validation = to_matrix(sets.validation, context.thread_count());
  const Handle booster =
      make_booster({training.get(), validation.get()}, seed, context.thread_count());
  std::vector<float> best_log_odds;
  int best_count = 0;
  double best_loss = INFINITY;
  for (int count = 0; count < kMostTrees && count < best_count + kPatience; ++count) {
    context.checkpoint("growing trees", 0.3 + 0.7 * count / kMostTrees);
    check(XGBoosterUpdateOneIter(booster.get(), count, training.get()));
    const std::span<const float> log_odds = predict_log_odds(booster.get(), validation.get());
    if (const double loss = log_loss(log_odds, sets.validation); loss < best_loss) {
      best_log_odds.assign(log_odds.begin(), log_odds.end());
      best_loss = loss;
      best_count = count + 1;
    }
  }
  return {first_trees(booster.get(), best_count), std::move(best_log_odds)};
}

}  // namespace cubesvd
