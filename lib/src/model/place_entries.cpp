#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "cubesvd/base/error.hpp"
#include "data/matching.hpp"
#include "model/new_entries.hpp"

namespace cubesvd {
namespace {

// For each label of the new data, its index in the model, if it has one yet.
using Places = std::vector<std::optional<Index>>;

// For each of the model's modes, the matching mode of `more`.
std::vector<Mode> match_modes(const Model& model, const Dataset& more) {
  const std::vector<std::string> names = names_of(model.modes);
  if (more.modes().size() != names.size())
    throw InvalidArgument(
        fmt::format("what is folded in needs the model's modes: {}", fmt::join(names, ", ")));
  std::vector<Mode> modes;
  for (const auto place : match_names(names, roles_of(model.modes, model.holds_taggings()),
                                      names_of(more.modes()), true))
    modes.push_back(*place);
  return modes;
}

// Appends the new labels of `more` that `indices` use, and adds their new indices to `places`.
Vocabulary extend_labels(const Vocabulary& known, const Vocabulary& more, Places& places,
                         std::span<const Index> indices) {
  std::vector is_used(more.size(), false);
  for (const Index index : indices) is_used[index] = true;
  std::vector<std::string> labels = known.labels();
  LabelDetails details = known.details();
  LabelTable new_keys;
  for (Index i = 0; i < more.size(); ++i) {
    if (places[i] || !is_used[i]) continue;
    places[i] = known.size() + new_keys.intern(known.spec().key(more.label(i)));
    // An earlier spelling of the same label has been appended already.
    if (*places[i] < labels.size()) continue;
    labels.push_back(more.label(i));
    if (more.details().names.empty()) continue;
    details.names.resize(labels.size());
    details.names.back() = more.details().names[i];
  }
  if (!details.names.empty()) details.names.resize(labels.size());
  for (std::vector<double>* numbers : {&details.weights, &details.means, &details.deviations}) {
    if (!numbers->empty()) numbers->resize(labels.size(), 0.0);
  }
  return {known.spec(), std::move(labels), std::move(details)};
}

Buffer<Index> renumbered(Buffer<Index> indices, const Places& places) {
  for (Index& index : indices) index = places[index].value();
  return indices;
}

}  // namespace

Result<NewEntries> place_entries(const Model& model, const Dataset& more, const Context& context) {
  const std::vector<Mode> order = match_modes(model, more);
  std::optional<SparseTensor> from_array;
  // If absent cells mean unknown values, an array's zeros are data and only its NaNs are dropped.
  const bool is_partial =
      model.schema.missing == Missing::ignore || more.schema().missing == Missing::ignore;
  if (const auto* array = std::get_if<DenseTensor>(&more.tensor()))
    from_array = to_sparse(*array, context, is_partial ? NAN : 0);
  const SparseTensor& x = from_array ? *from_array : more.sparse();

  Result<NewEntries> result;
  auto& [placed, report] = result;
  std::vector<Places> places;
  for (Mode mode = 0; mode < order.size(); ++mode)
    places.push_back(
        report.take(match_labels_to_add(model.modes[mode], more.modes()[order[mode]])));

  std::vector<bool> is_used(x.size());
  for (Count entry = 0; entry < x.size(); ++entry) {
    Count new_labels = 0;
    for (Mode mode = 0; mode < order.size(); ++mode)
      new_labels += places[mode][x.coordinates(order[mode])[entry]] ? 0 : 1;
    if (new_labels == 0) ++placed.all_known;
    if (new_labels > 1) ++placed.several_new;
    is_used[entry] = new_labels == 1 || model.engine;
  }

  placed.entries.values = select_items(x.values(), is_used);
  placed.times = select_items(more.times(), is_used);
  const bool takes_rows = model.holds_times() && more.events();
  if (takes_rows) {
    placed.rows.values = more.events()->rows().values;
    placed.row_times.assign(more.events()->times().begin(), more.events()->times().end());
  }
  for (Mode mode = 0; mode < order.size(); ++mode) {
    Buffer<Index> indices = select_items(x.coordinates(order[mode]), is_used);
    placed.modes.push_back(
        extend_labels(model.modes[mode], more.modes()[order[mode]], places[mode], indices));
    placed.entries.coordinates.push_back(renumbered(std::move(indices), places[mode]));
    if (takes_rows)
      placed.rows.coordinates.push_back(
          renumbered(more.events()->rows().coordinates[order[mode]], places[mode]));
  }
  return result;
}

}  // namespace cubesvd
