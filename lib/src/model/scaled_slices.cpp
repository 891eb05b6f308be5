#include <algorithm>
#include <cmath>

#include "cubesvd/base/checked.hpp"
#include "cubesvd/data/value_scale.hpp"
#include "data/moments.hpp"
#include "data/repeats.hpp"
#include "model/new_entries.hpp"

namespace cubesvd {
namespace {

// Standardising moves the absent cells away from 0, so each new slice needs all of its cells.
void add_absent_cells(const Shape& known, const Shape& grown, Entries& entries,
                      const Context& context) {
  for (Mode mode = 0; mode < known.size(); ++mode) {
    Shape block = known;
    block[mode] = grown[mode] - known[mode];
    if (block[mode] == 0) continue;
    context.require_memory(sorting_memory(known.size(), entries.size() + cell_count(block)),
                           "standardising the new slices, which fills in every absent cell,");
    Shape cell(block.size(), 0);
    do {
      entries.add(cell, 0);
      entries.coordinates[mode].back() += known[mode];
    } while (next_cell(cell, block));
  }
}

// A new term's idf uses the model's original number of documents. If that number is unknown, the
// term gets the idf of the rarest known term.
void fit_new_idf(const Model& model, const Entries& entries, Vocabularies& modes) {
  for (Mode mode = 0; mode < modes.size(); ++mode) {
    const std::vector<double>& old = model.modes[mode].details().weights;
    if (old.empty() || old.size() == modes[mode].size()) continue;
    std::vector uses(modes[mode].size(), 0.0);
    for (Count entry = 0; entry < entries.size(); ++entry)
      uses[entries.coordinates[mode][entry]] += entries.values[entry] == 0 ? 0 : 1;
    const auto documents = static_cast<double>(model.schema.documents);
    const double rarest = std::ranges::max(old);
    LabelDetails details = modes[mode].details();
    for (Count term = old.size(); term < uses.size(); ++term)
      details.weights[term] =
          documents == 0 ? rarest : std::log(documents / std::clamp(uses[term], 1.0, documents));
    modes[mode] = modes[mode].with_details(std::move(details));
  }
}

void fit_new_moments(Index known, std::span<const Index> slices, std::span<const double> values,
                     Vocabulary& labels) {
  std::vector<Moments> moments(labels.size());
  for (Count entry = 0; entry < values.size(); ++entry) moments[slices[entry]].add(values[entry]);
  LabelDetails details = labels.details();
  for (Index slice = known; slice < labels.size(); ++slice) {
    details.means[slice] = moments[slice].mean();
    details.deviations[slice] = moments[slice].deviation();
  }
  labels = labels.with_details(std::move(details));
}

}  // namespace

SparseTensor scaled_slices(const Model& model, NewEntries& placed, bool is_partial,
                           bool is_weighted, const Context& context) {
  const Shape shape = shape_of(placed.modes);
  const ValueScale scale(is_weighted ? std::nullopt : model.schema.weight, placed.modes);
  const std::optional<Mode> standardized = scale.standardized_mode();

  // The same cell can occur twice, once by id and once by display name.
  const bool are_ones =
      std::ranges::count(placed.entries.values, 1.0) == std::ssize(placed.entries.values);
  const Repeats repeats = model.schema.repeats == Repeats::count_once && !are_ones
                              ? Repeats::sum
                              : model.schema.repeats;
  Entries entries = merge_repeats(shape, placed.entries, repeats, context).release();
  if (standardized && !is_partial) {
    add_absent_cells(shape_of(model.modes), shape, entries, context);
    entries = SparseTensor(shape, std::move(entries), context).release();
  }

  const auto apply = [&](auto step) {
    Shape cell(shape.size());
    for (Count entry = 0; entry < entries.size(); ++entry) {
      entries.read_cell(entry, cell);
      entries.values[entry] = (scale.*step)(cell, entries.values[entry]);
    }
  };
  fit_new_idf(model, entries, placed.modes);
  apply(&ValueScale::weigh);
  if (standardized) {
    fit_new_moments(model.modes[*standardized].size(), entries.coordinates[*standardized],
                    entries.values, placed.modes[*standardized]);
    apply(&ValueScale::standardize);
  }
  return {shape, std::move(entries), context};
}

}  // namespace cubesvd
