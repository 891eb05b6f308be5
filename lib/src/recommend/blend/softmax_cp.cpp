#include "recommend/blend/softmax_cp.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "base/simd.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "recommend/learning/softmax.hpp"
#include "recommend/parts.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

using LabelRows = std::span<const std::span<const double>>;

// A product of many small numbers would vanish, so with over two its factors are centred on 1.
double centre_of(LabelRows rows) { return rows.size() > 2 ? 1 : 0; }

void multiply_and_add(LabelRows rows, std::span<double> context) {
  const Count rank = context.size() - 1;
  const double centre = centre_of(rows);
  std::ranges::fill(context, 1.0);
  for (const auto row : rows) {
    for (Count r = 0; r < rank; ++r) context[r] *= centre + row[r];
  }
  for (const auto row : rows) add_scaled(context.first(rank), 1, row.last(rank));
}

void split_product(LabelRows rows, Count which, std::span<const double> of_context,
                   std::span<double> of_row) {
  const Count rank = of_context.size() - 1;
  const double centre = centre_of(rows);
  std::ranges::copy(of_context.first(rank),
                    std::ranges::copy(of_context.first(rank), of_row.begin()).out);
  for (Count other = 0; other < rows.size(); ++other) {
    if (other == which) continue;
    for (Count r = 0; r < rank; ++r) of_row[r] *= centre + rows[other][r];
  }
}

}  // namespace

std::string table_name(Mode answer, Mode mode) {
  return fmt::format("predict{}_cp{}", answer, mode);
}

Parts learn_softmax_cp(const SparseTensor& rows, Mode answer, const Parts& known,
                       std::uint64_t seed, const Context& context) {
  constexpr Count kFewLabels = 1000;
  constexpr double kSpread = 0.1;
  const Shape& shape = rows.shape();
  const Count labels = std::reduce(shape.begin(), shape.end(), Count{0});
  const Count rank = !known.empty() ? matrix_part(known, table_name(answer, answer)).shape()[1] - 1
                     : labels <= kFewLabels ? 128
                                            : 64;
  context.require_memory(6 * dense_bytes(labels, rank), "learning to rank");
  Random random(seed);
  std::vector<Matrix> tables;
  Shape fixed(shape.size(), 0);
  for (Mode mode = 0; mode < shape.size(); ++mode) {
    const Index open_rows = mode == answer ? 0 : 1;
    Matrix& table = tables.emplace_back(random_rows(
        shape[mode] + open_rows, mode == answer ? rank + 1 : 2 * rank, kSpread, random));
    if (known.empty()) continue;
    const DenseTensor& old = matrix_part(known, table_name(answer, mode));
    fixed[mode] = old.shape()[0] - open_rows;
    const Count kept = fixed[mode] * table.columns();
    std::ranges::copy(old.values().first(kept), table.values().begin());
    std::ranges::copy_backward(old.values().subspan(kept), table.values().end());
  }
  // The emptier the tensor, the more a model can learn by heart. The rule was fitted on validation
  // splits of facts, links and taggings.
  const double penalty = std::clamp(
      0.0015 * std::sqrt(cells_in(shape) / static_cast<double>(rows.size())), 0.005, 0.25);
  train_softmax(rows, answer, {multiply_and_add, split_product}, tables, fixed,
                {.passes = 30,
                 .most_scores = 1.5e8,
                 .rate = 0.2,
                 .cube_penalty = penalty,
                 .dropout = 0.05,
                 .seed = seed},
                context);
  Parts parts;
  for (Mode mode = 0; mode < shape.size(); ++mode)
    parts[table_name(answer, mode)] = to_part(tables[mode]);
  return parts;
}

SoftmaxCp::SoftmaxCp(const Parts& parts, const Shape& shape, Mode answer) {
  const Index rank = matrix_part(parts, table_name(answer, answer)).shape()[1] - 1;
  for (Mode mode = 0; mode < shape.size(); ++mode) {
    tables_.push_back(&matrix_part(parts, table_name(answer, mode)));
    if (tables_[mode]->shape() !=
        (mode == answer ? Shape{shape[mode], rank + 1} : Shape{shape[mode] + 1, 2 * rank}))
      throw InvalidArgument("the factors for prediction do not match the rows");
  }
}

std::vector<double> SoftmaxCp::chances(const Prediction& question) const {
  std::vector<std::span<const double>> rows;
  for (Mode mode = 0; mode < tables_.size(); ++mode) {
    const Index open = tables_[mode]->shape()[0] - 1;
    if (mode != question.mode)
      rows.push_back(row_of(*tables_[mode], std::min(question.given[mode].value_or(open), open)));
  }
  const DenseTensor& answers = *tables_[question.mode];
  std::vector<double> context(answers.shape()[1]);
  multiply_and_add(rows, context);
  std::vector<double> scores(answers.shape()[0]);
  with_widest_simd([&] {
    for (Index y = 0; y < scores.size(); ++y) scores[y] = short_dot(row_of(answers, y), context);
  });
  const double top = std::ranges::max(scores);
  for (double& score : scores) score = std::exp(score - top);
  scale(scores, 1 / std::reduce(scores.begin(), scores.end()));
  return scores;
}

}  // namespace cubesvd
