#include <fmt/format.h>

#include <algorithm>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/dataset_builder.hpp"
#include "cubesvd/data/text.hpp"
#include "cubesvd/model/model.hpp"

namespace cubesvd {
namespace {

// Appends the labels of `more` that are new, and renumbers `indices` from `more` to the result.
Vocabulary extend(const Vocabulary& known, const Vocabulary& more, std::span<Index> indices) {
  std::vector<std::string> labels = known.labels();
  LabelTable new_keys;
  std::vector<Index> places;
  LabelDetails details = known.details();
  for (Index i = 0; i < more.size(); ++i) {
    const std::string& label = more.label(i);
    // A number is an id, even if some display name is that number.
    const auto place = to_number(label) ? known.find_label(label) : known.find(label);
    places.push_back(place ? *place : known.size() + new_keys.intern(known.spec().key(label)));
    if (places.back() < labels.size()) continue;
    labels.push_back(label);
    if (more.details().names.empty()) continue;
    details.names.resize(labels.size());
    details.names.back() = more.details().names[i];
  }
  if (!details.names.empty()) details.names.resize(labels.size());
  // A new term counts as one of the rarest.
  if (!details.weights.empty())
    details.weights.resize(labels.size(), std::ranges::max(details.weights));
  for (Index& index : indices) index = places[index];
  return {known.spec(), std::move(labels), std::move(details)};
}

// Taggings without a time count as the newest.
std::shared_ptr<const Taggings> merge(const Taggings& old, const Vocabularies& modes,
                                      Entries entries, std::span<const double> new_times,
                                      const Context& context) {
  std::vector<double> times;
  if (!old.times().empty()) {
    times.assign(new_times.begin(), new_times.end());
    times.resize(entries.size(), std::ranges::max(old.times()));
    times.insert(times.end(), old.times().begin(), old.times().end());
  }
  for (Mode mode = 0; mode < modes.size(); ++mode)
    std::ranges::copy(old.tensor().coordinates(mode),
                      std::back_inserter(entries.coordinates[mode]));
  for (double& value : entries.values) value = value == 0 ? 0 : 1;
  entries.values.resize(entries.size() + old.size(), 1.0);
  const Dataset all = make_dataset(modes, std::move(entries), Repeats::sum, times, context).value;
  return std::make_shared<const Taggings>(all.sparse(), all.times(), context);
}

}  // namespace

Result<Model> fold_in(const Model& model, const Dataset& more, const Context& context) {
  if (more.modes().size() != model.modes.size()) {
    throw InvalidArgument(fmt::format("what is folded in needs the model's modes: {}",
                                      fmt::join(names_of(model.modes), ", ")));
  }
  Model result = model;
  Entries entries = more.sparse().entries();
  std::vector<std::string> additions;
  for (Mode mode = 0; mode < model.modes.size(); ++mode) {
    result.modes[mode] = extend(model.modes[mode], more.modes()[mode], entries.coordinates[mode]);
    additions.push_back(fmt::format("{} in {}",
                                    result.modes[mode].size() - model.modes[mode].size(),
                                    model.modes[mode].name()));
  }
  const SparseTensor added(shape_of(result.modes), entries, context);
  result.decomposition = std::make_shared<const Decomposition>(
      fold_in(*model.decomposition, added,
              {model.options.contains("missing"), model.options.contains("nonnegative")}, context));
  if (model.recommender) {
    auto taggings = merge(model.recommender->taggings(), result.modes, std::move(entries),
                          more.times(), context);
    result.recommender =
        extend(*model.recommender, std::move(taggings), result.decomposition, context);
  }
  return {std::move(result),
          {.notices = {fmt::format("folded in {}; new labels: {}",
                                   counted(added.size(), "entry", "entries"),
                                   fmt::join(additions, ", "))}}};
}

}  // namespace cubesvd
