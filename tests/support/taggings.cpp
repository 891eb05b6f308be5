#include "support/taggings.hpp"

#include <algorithm>
#include <sstream>

#include "cubesvd/data/dataset_builder.hpp"
#include "cubesvd/data/generator.hpp"
#include "cubesvd/io/csv.hpp"
#include "cubesvd/rank/training.hpp"

namespace cubesvd::test {
namespace {

DatasetBuilder tagging_builder() {
  return {{{"user"}, {"item"}, {"tag", true}}, Repeats::count_once};
}

}  // namespace

Dataset taggings_of(const std::string& rows) {
  DatasetBuilder builder = tagging_builder();
  for (const std::string& row : split_csv_line(rows)) {
    std::istringstream words(row);
    std::array<std::string, 3> labels;
    words >> labels[0] >> labels[1] >> labels[2];
    double time = 0;
    const bool has_time = !(words >> time).fail();
    builder.add({labels[0], labels[1], labels[2]}, 1,
                has_time ? std::optional(time) : std::nullopt);
  }
  return std::move(builder).build().value;
}

Dataset generated_taggings(Count count) {
  DatasetBuilder builder = tagging_builder();
  generate_taggings({1e-9, count}, [&](const GeneratedTagging& row) {
    builder.add({generated_label(0, row.cell[0]), generated_label(1, row.cell[1]),
                 generated_label(2, row.cell[2])},
                1, row.time);
  });
  return std::move(builder).build().value;
}

Query post_query(std::optional<Index> user, std::optional<Index> item, std::vector<Index> given) {
  return {.mode = kTag, .labels = {user, item, std::nullopt}, .chosen = std::move(given)};
}

MethodScores tag_scores(const RecommenderOptions& options, const Dataset& train,
                        const Dataset& test) {
  return measure(train_engine(train, options, Purpose::evaluation).value,
                 held_out_questions(train.modes(), test, kTag));
}

Strings labels_of(const Answer& answer) {
  Strings labels(answer.results.size());
  std::ranges::transform(answer.results, labels.begin(), &Suggestion::label);
  return labels;
}

Values scores_of(const Answer& answer) {
  Values scores(answer.results.size());
  std::ranges::transform(answer.results, scores.begin(), &Suggestion::score);
  return scores;
}

}  // namespace cubesvd::test
