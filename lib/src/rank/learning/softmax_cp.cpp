#include "rank/learning/softmax_cp.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "base/simd.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "rank/parts.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

std::string embeddings_part(Mode answer, Mode mode) {
  return fmt::format("predict{}_cp{}", answer, mode);
}

// A product of many small numbers would vanish. So with over two given labels, 1 is added to each.
double offset_of_factors(LabelRows rows) { return rows.size() > 2 ? 1 : 0; }

// The last element of the query vector stays 1, and picks up the answer's offset.
void multiply_and_add(LabelRows rows, std::span<double> query) {
  const Count rank = query.size() - 1;
  const double offset = offset_of_factors(rows);
  std::ranges::fill(query, 1.0);
  for (const auto row : rows) {
    for (Count r = 0; r < rank; ++r) query[r] *= offset + row[r];
  }
  for (const auto row : rows) add_scaled(query.first(rank), 1, row.last(rank));
}

// The added vector gets the query's gradient. The multiplied one gets that times the other factors.
void gradient_of_product(LabelRows rows, Count which, std::span<const double> query_gradient,
                         std::span<double> row_gradient) {
  const Count rank = query_gradient.size() - 1;
  const double offset = offset_of_factors(rows);
  std::ranges::copy(query_gradient.first(rank), row_gradient.first(rank).begin());
  std::ranges::copy(query_gradient.first(rank), row_gradient.last(rank).begin());
  for (Count other = 0; other < rows.size(); ++other) {
    if (other == which) continue;
    for (Count r = 0; r < rank; ++r) row_gradient[r] *= offset + rows[other][r];
  }
}

Shape embeddings_shape(const Shape& shape, Mode answer, Mode mode, Index rank) {
  return mode == answer ? Shape{shape[mode], rank + 1} : Shape{shape[mode] + 1, 2 * rank};
}

Index softmax_cp_rank(const LearningSetup& setup, Count labels) {
  constexpr Count kFewLabels = 1000;
  if (!setup.earlier.empty())
    return matrix_part(setup.earlier, embeddings_part(setup.mode, setup.mode)).shape()[1] - 1;
  return labels <= kFewLabels ? 128 : 64;
}

}  // namespace

const QueryRule kSoftmaxCpRule{multiply_and_add, gradient_of_product};

void learn_softmax_cp(const LearningSetup& setup, Learned& learned) {
  constexpr double kInitialSpread = 0.1;
  if (learned.parts.contains(embeddings_part(setup.mode, setup.mode))) return;
  const SparseTensor& cells = *setup.index.rows().cells;
  const Shape& shape = cells.shape();
  const Count labels = std::reduce(shape.begin(), shape.end(), Count{0});
  const Index rank = softmax_cp_rank(setup, labels);
  setup.context.require_memory(6 * dense_bytes(labels, rank), "learning to rank");

  Random random(setup.seed);
  std::vector<Matrix> embeddings;
  Shape fixed_rows(shape.size(), 0);
  for (Mode mode = 0; mode < shape.size(); ++mode) {
    const Shape size = embeddings_shape(shape, setup.mode, mode, rank);
    Matrix& rows = embeddings.emplace_back(random_rows(size[0], size[1], kInitialSpread, random));
    if (setup.earlier.empty()) continue;
    // Known labels keep their rows, and the row for an open mode stays the last.
    const DenseTensor& earlier =
        part_to_grow(setup.earlier, embeddings_part(setup.mode, mode), rows);
    fixed_rows[mode] = earlier.shape()[0] - (mode == setup.mode ? 0 : 1);
    const Count values_of_labels = fixed_rows[mode] * rows.columns();
    std::ranges::copy(earlier.values().first(values_of_labels), rows.values().begin());
    std::ranges::copy_backward(earlier.values().subspan(values_of_labels), rows.values().end());
  }

  // The emptier the tensor, the more a model can overfit. This rule for the N3 penalty was fitted
  // on validation splits of facts, links and taggings.
  const double cells_per_entry = cells_in(shape) / static_cast<double>(cells.size());
  const double penalty = std::clamp(0.0015 * std::sqrt(cells_per_entry), 0.005, 0.25);
  train_softmax(cells, setup.mode, kSoftmaxCpRule, embeddings, fixed_rows,
                {.passes = 30,
                 .most_scores = 1.5e8,
                 .rate = 0.2,
                 .cube_penalty = penalty,
                 .dropout = 0.05,
                 .seed = setup.seed},
                setup.context);
  for (Mode mode = 0; mode < shape.size(); ++mode)
    learned.parts[embeddings_part(setup.mode, mode)] = to_part(embeddings[mode], mode);
}

SoftmaxCp::SoftmaxCp(const RankingSetup& setup) {
  const Parts& parts = setup.learned.parts;
  const Shape& shape = setup.index.shape();
  const Index rank = matrix_part(parts, embeddings_part(setup.mode, setup.mode)).shape()[1] - 1;
  for (Mode mode = 0; mode < shape.size(); ++mode) {
    embeddings_.push_back(&matrix_part(parts, embeddings_part(setup.mode, mode)));
    if (embeddings_[mode]->shape() != embeddings_shape(shape, setup.mode, mode, rank))
      throw InvalidArgument("the factors for prediction do not match the rows");
  }
}

std::vector<double> SoftmaxCp::chances(const Query& query) const {
  std::vector<std::span<const double>> rows;
  for (Mode mode = 0; mode < embeddings_.size(); ++mode) {
    if (mode == query.mode) continue;
    const Index open_row = embeddings_[mode]->shape()[0] - 1;
    rows.push_back(
        row_of(*embeddings_[mode], std::min(query.labels[mode].value_or(open_row), open_row)));
  }
  const DenseTensor& answers = *embeddings_[query.mode];
  std::vector<double> query_vector(answers.shape()[1]);
  multiply_and_add(rows, query_vector);
  std::vector<double> scores(answers.shape()[0]);
  with_widest_simd([&] {
    for (Index answer = 0; answer < scores.size(); ++answer)
      scores[answer] = short_dot(row_of(answers, answer), query_vector);
  });
  const double greatest = std::ranges::max(scores);
  for (double& score : scores) score = std::exp(score - greatest);
  scale(scores, 1 / std::reduce(scores.begin(), scores.end()));
  return scores;
}

}  // namespace cubesvd
