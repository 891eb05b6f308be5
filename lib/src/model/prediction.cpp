#include "model/prediction.hpp"

#include <algorithm>
#include <cmath>

#include "model/taggings_input.hpp"

namespace cubesvd {
namespace {

bool holds_lists(const Vocabulary& mode, const Schema& schema) {
  const Role role = role_of(mode.name());
  return mode.spec().words || role == Role::tag || role == Role::term ||
         (schema.columns &&
          std::ranges::count(schema.columns->lists, mode.name(), &ListColumn::column) > 0);
}

std::vector<std::optional<Index>> places_in(const Vocabulary& other, const Vocabulary& mode) {
  std::vector<std::optional<Index>> places;
  for (const std::string& label : mode.labels()) places.push_back(other.find_label(label));
  return places;
}

}  // namespace

std::optional<Mode> users_mode(const Vocabularies& modes) {
  for (Mode mode = 0; mode < modes.size(); ++mode) {
    if (role_of(modes[mode].name()) == Role::user) return mode;
  }
  return std::nullopt;
}

std::optional<Mode> people_mode(const Vocabularies& modes) {
  if (const auto users = users_mode(modes)) return users;
  const auto people = std::ranges::find_if(modes, names_people, &Vocabulary::name);
  return people == modes.end() ? std::nullopt : std::optional<Mode>(people - modes.begin());
}

TableRoles table_roles(const Vocabularies& modes, const Schema& schema, const Settings& options) {
  TableRoles roles{users_mode(modes)};
  for (Mode mode = 0; mode < modes.size(); ++mode) {
    if (modes.size() > 2 && holds_lists(modes[mode], schema)) roles.listed = mode;
  }
  const auto* names = options.contains("together")
                          ? std::get_if<std::vector<std::string>>(&options.at("together"))
                          : nullptr;
  if (names != nullptr && !names->empty())
    roles.listed =
        names->front() == "none" ? std::nullopt : std::optional(find_mode(modes, names->front()));
  for (Mode mode = 0; mode < modes.size(); ++mode) {
    for (Mode other = 0; other < mode; ++other) {
      // Ids of users often equal those of other things, by chance.
      if (roles.users == mode || roles.users == other) continue;
      auto places = places_in(modes[other], modes[mode]);
      if (std::ranges::none_of(places, &std::optional<Index>::has_value)) continue;
      roles.same_labels[{mode, other}] = std::move(places);
      roles.same_labels[{other, mode}] = places_in(modes[mode], modes[other]);
    }
  }
  return roles;
}

std::shared_ptr<const SparseTensor> rows_to_learn(const Dataset& data, const Context& context) {
  require_taggings(data);
  std::vector<bool> keep;
  for (const double value : data.values()) {
    if (value < 0)
      throw DataError(
          "`predict` takes each value for a number of rows, and some are negative; leave out "
          "`value`");
    keep.push_back(value > 0);
  }
  if (std::ranges::count(keep, true) == 0)
    throw DataError("all values are 0, so there is nothing to learn from");
  return std::make_shared<const SparseTensor>(data.shape(), select_entries(data.sparse(), keep),
                                              context);
}

std::vector<Mode> predicted_modes(const Vocabularies& modes, const RecommenderOptions& options) {
  std::vector<Mode> predicted;
  for (const std::string& name : options.predicted) {
    if (const Mode mode = find_mode(modes, name); std::ranges::count(predicted, mode) == 0)
      predicted.push_back(mode);
  }
  return predicted;
}

std::shared_ptr<const Decomposition> hosvd_to_blend(const SparseTensor& rows,
                                                    const RecommenderOptions& options,
                                                    const Context& context) {
  constexpr double kUsualRank = 32;
  // A higher order gets a core no larger than that of order 3.
  const auto rank = static_cast<Index>(
      std::pow(kUsualRank, std::min(1.0, 3 / static_cast<double>(rows.order()))) + 1e-9);
  const HosvdOptions own{.ranks = options.ranks.empty() ? Shape{rank} : options.ranks,
                         .seed = options.seed};
  return std::make_shared<const Decomposition>(hosvd(*make_operator(rows), own, context).value);
}

PredictorState predictor_state(const Model& model, const RecommenderState& tags) {
  return {{tags.taggings, &tags.taggings->tensor()}, {kUser, kTag}, model.decomposition};
}

PredictorState predictor_state(const Model& model, std::shared_ptr<const SparseTensor> rows) {
  if (model.recommender) return predictor_state(model, model.recommender->state());
  return {std::move(rows), table_roles(model.modes, model.schema, model.options),
          model.decomposition};
}

}  // namespace cubesvd
