#include "model/filled_values.hpp"

#include <cmath>
#include <numeric>

#include "analysis/best_of.hpp"
#include "cubesvd/data/value_scale.hpp"
#include "cubesvd/linalg/vector.hpp"

namespace cubesvd {

std::vector<double> average_row(const Matrix& factor) {
  std::vector mean(factor.columns(), 0.0);
  for (Count i = 0; i < factor.rows(); ++i)
    add_scaled(mean, 1 / static_cast<double>(factor.rows()), factor.row(i));
  return mean;
}

Vocabularies with_average_scales(const Vocabularies& modes) {
  Vocabularies longer;
  for (Mode mode = 0; mode < modes.size(); ++mode) {
    const LabelDetails& own = modes[mode].details();
    LabelDetails details{{}, own.weights, own.means, own.deviations};
    for (std::vector<double>* numbers : {&details.weights, &details.means, &details.deviations}) {
      if (!numbers->empty())
        numbers->push_back(std::reduce(numbers->begin(), numbers->end()) / modes[mode].size());
    }
    longer.push_back(
        Vocabulary::counting(mode, modes[mode].size() + 1).with_details(std::move(details)));
  }
  return longer;
}

double keep_on_scale(const Model& model, double value) {
  value = std::max(value, model.measures.floor.value_or(-INFINITY));
  return std::min(value, model.measures.ceiling.value_or(INFINITY));
}

Ranking rank_filled_values(const Model& model, const Query& query,
                           const std::vector<bool>& is_left_out, Count count) {
  const Mode order = model.modes.size();
  std::vector<std::vector<double>> averages(order);
  std::vector<std::span<const double>> rows(order);
  Shape cell(order);
  bool has_open_mode = false;
  for (Mode mode = 0; mode < order; ++mode) {
    if (mode == query.mode) continue;
    const std::optional<Index> label = query.labels[mode];
    cell[mode] = label.value_or(model.modes[mode].size());
    if (!label) averages[mode] = average_row(model.factor(mode));
    rows[mode] = label ? model.factor(mode).row(*label) : std::span<const double>(averages[mode]);
    has_open_mode = has_open_mode || !label;
  }
  const std::vector<double> direction = model.decomposition->direction(query.mode, rows);

  // A model from format 1 does not know its units.
  const bool is_scaled =
      model.schema.is_recorded && !ValueScale(model.schema.weight, model.modes).is_identity();
  const Vocabularies longer =
      is_scaled && has_open_mode ? with_average_scales(model.modes) : Vocabularies{};
  const ValueScale scale(model.schema.weight, longer.empty() ? model.modes : longer);
  const auto in_user_units = [&](Index label, double value) {
    cell[query.mode] = label;
    return is_scaled ? scale.to_user_units(cell, value) : value;
  };

  // Values past the end of the scale are all shown as that end, but keep their order.
  const Matrix& answers = model.factor(query.mode);
  BestOf best(count);
  for (Index label = 0; label < answers.rows(); ++label) {
    if (is_left_out[label] || !is_allowed(query.allowed, label)) continue;
    const double value = in_user_units(label, dot(answers.row(label), direction));
    if (!std::isnan(value)) best.offer({label, value});
  }
  Ranking ranking = std::move(best).ranking();
  for (auto& [label, score] : ranking)
    score = in_user_units(label, keep_on_scale(model, dot(answers.row(label), direction)));
  return ranking;
}

std::vector<bool> mark_known_cells(const Model& model, const Query& query) {
  std::vector<bool> is_known(model.modes[query.mode].size(), false);
  Shape cell;
  for (Mode mode = 0; mode < query.labels.size(); ++mode) {
    if (!model.known_cells || (mode != query.mode && !query.labels[mode])) return is_known;
    cell.push_back(query.labels[mode].value_or(0));
  }
  for (Index label = 0; label < is_known.size(); ++label) {
    cell[query.mode] = label;
    is_known[label] = model.known_cells->find(cell).has_value();
  }
  return is_known;
}

}  // namespace cubesvd
