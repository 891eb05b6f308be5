#include <algorithm>

#include "cubesvd/data/dataset_builder.hpp"
#include "cubesvd/data/value_scale.hpp"
#include "model/new_entries.hpp"
#include "rank/table_rows.hpp"

namespace cubesvd {
namespace {

void append_entries(Entries& all, const Entries& more) {
  for (Mode mode = 0; mode < more.coordinates.size(); ++mode)
    all.coordinates[mode].insert(all.coordinates[mode].end(), more.coordinates[mode].begin(),
                                 more.coordinates[mode].end());
  all.values.insert(all.values.end(), more.values.begin(), more.values.end());
}

// The times of `count` new rows, followed by those of the old events. New rows without a time count
// as the newest.
Buffer<double> times_before(Buffer<double> new_times, Count count, const EventTable& old) {
  const Count dated = new_times.size();
  new_times.resize(count);
  std::ranges::fill(std::span(new_times).subspan(dated), std::ranges::max(old.times()));
  new_times.insert(new_times.end(), old.times().begin(), old.times().end());
  return new_times;
}

TableRows merged_taggings(const TableRows& old, const NewEntries& placed, const Context& context) {
  Entries all = placed.entries;
  for (double& value : all.values) value = value == 0 ? 0 : 1;
  const Buffer<double> times =
      old.events ? times_before(placed.times, all.size(), *old.events) : Buffer<double>{};
  append_entries(all, old.cells->entries());
  const Dataset merged =
      make_dataset(placed.modes, std::move(all), Repeats::sum, times, context).value;
  return rows_to_learn(merged, old.roles, context);
}

EventTable merged_events(const EventTable& old, const NewEntries& placed, const Context& context) {
  // Where the rows were not kept, each new entry is one event.
  const bool has_rows = placed.rows.size() > 0;
  Entries all = has_rows ? placed.rows : placed.entries;
  const Buffer<double> times =
      times_before(has_rows ? placed.row_times : placed.times, all.size(), old);
  append_entries(all, old.rows());
  return {shape_of(placed.modes), all, times, context};
}

}  // namespace

TableRows merged_rows(const Model& model, const TableRows& old, const NewEntries& placed,
                      const Context& context) {
  if (old.roles.are_taggings) return merged_taggings(old, placed, context);

  // The old cells hold weighted values, so the new ones are weighted before they are added.
  Entries all = placed.entries;
  const ValueScale scale(model.schema.weight, placed.modes);
  Shape cell(placed.modes.size());
  for (Count entry = 0; entry < all.size(); ++entry) {
    all.read_cell(entry, cell);
    all.values[entry] = scale.weigh(cell, all.values[entry]);
  }
  append_entries(all, old.cells->entries());
  Dataset merged(placed.modes, SparseTensor(shape_of(placed.modes), std::move(all), context));
  if (old.events)
    merged = std::move(merged).with_events(merged_events(*old.events, placed, context));

  TableRows rows =
      rows_to_learn(merged, roles_of_table(placed.modes, model.schema, model.options), context);
  if (model.schema.repeats == Repeats::count_once || model.schema.weight == Weight::binary)
    rows.cells = std::make_shared<const SparseTensor>(SparseTensor(*rows.cells).pattern());
  return rows;
}

SparseTensor merged_known_cells(const SparseTensor& old, const NewEntries& placed,
                                const Context& context) {
  Entries all = placed.entries;
  std::ranges::fill(all.values, 1.0);
  append_entries(all, old.entries());
  return SparseTensor(shape_of(placed.modes), std::move(all), context).pattern();
}

}  // namespace cubesvd
