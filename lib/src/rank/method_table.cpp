#include "cubesvd/decomp/decompose.hpp"
#include "cubesvd/rank/options.hpp"
#include "rank/learning/softmax_cp.hpp"
#include "rank/methods.hpp"

namespace cubesvd {
namespace {

std::vector<RankingMethodRow> make_ranking_methods() {
  const std::vector<std::string_view> with_rank{"rank", "rank=auto"};
  std::vector<RankingMethodRow> rows{
      {.info = {"auto", "boosted trees over counts and neighbours", {"without", "validation"}}},
      {.info = {"popular", "the most used labels"}, .make_scorer = popular_scorer},
      {.info = {"mix", "the sum of an answer's shares of each given label's rows"},
       .make_scorer = mix_scorer},
      {.info = {"count", "an answer's rows with the one given label that predicts best"},
       .task = Task::column,
       .make_scorer = count_scorer,
       .learn = learn_mode_to_count},
      {.info = {"recency", "the user's recent tags and the item's"},
       .task = Task::post_tags,
       .make_scorer = recency_scorer},
      {.info = {"folkrank", "a random walk from the user and the item"},
       .task = Task::post_tags,
       .make_scorer = folkrank_scorer},
      {.info = {"penalty-reward", "the item's tags, kept diverse"},
       .task = Task::post_tags,
       .make_scorer = penalty_reward_scorer},
      {.info = {"pitf", "pairwise interaction tensor factorisation", with_rank},
       .task = Task::post_tags,
       .make_scorer = pitf_scorer,
       .learn = learn_pitf},
      {.info = {"svd", "the SVD of the tag x post matrix", with_rank},
       .task = Task::post_tags,
       .make_scorer = svd_scorer,
       .decomposition = "hosvd"}};
  // Every decomposition suggests tags by its value in the cell. The HO-SVD is also a baseline for
  // other columns.
  for (const MethodInfo& method : decomposition_methods()) {
    rows.push_back({.info = {method.name, method.summary, with_rank},
                    .make_scorer = cell_scorer,
                    .decomposition = method.name});
    if (method.name != "hosvd") rows.back().task = Task::post_tags;
  }
  rows.insert(rows.end(),
              {{.info = {"softmax-cp", "CP that is trained to rank"},
                .task = Task::column,
                .make_scorer = softmax_cp_scorer,
                .learn = learn_softmax_cp},
               {.info = {"knn", "the labels most like a given label's answers so far (item-kNN)"},
                .task = Task::column,
                .make_scorer = knn_scorer},
               {.info = {"repeat", "the answers that the data holds already, most frequent first"},
                .task = Task::column,
                .make_scorer = repeat_scorer,
                .repeats_known = true}});
  for (RankingMethodRow& row : rows) {
    if (row.task != Task::post_tags)
      row.info.options.insert(row.info.options.end(), {"predict", "together"});
  }
  return rows;
}

const std::vector<RankingMethodRow>& ranking_methods() {
  static const std::vector<RankingMethodRow> table = make_ranking_methods();
  return table;
}

std::vector<std::string> names_of_methods_for(Task task) {
  std::vector<std::string> names;
  for (const RankingMethodRow& row : ranking_methods()) {
    if (row.task.value_or(task) == task) names.emplace_back(row.info.name);
  }
  return names;
}

}  // namespace

std::span<const MethodInfo> recommender_methods() {
  static const std::vector<MethodInfo> all = infos_of(ranking_methods());
  return all;
}

const RankingMethodRow& ranking_method(std::string_view name) {
  return ranking_methods()[find_method(recommender_methods(), name)];
}

const MethodInfo& recommender_named(std::string_view name) { return ranking_method(name).info; }

std::string_view decomposition_for(std::string_view method) {
  return ranking_method(method).decomposition;
}

std::vector<std::string> recommender_names() { return names_of_methods_for(Task::post_tags); }

std::vector<std::string> predictor_names() { return names_of_methods_for(Task::column); }

}  // namespace cubesvd
