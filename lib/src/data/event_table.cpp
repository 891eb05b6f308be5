#include "cubesvd/data/event_table.hpp"

#include <algorithm>

#include "cubesvd/base/error.hpp"
#include "data/repeats.hpp"
#include "tensor/entry_order.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {

EventTable::EventTable(Shape shape, const Entries& rows, std::span<const double> times,
                       const Context& context)
    : shape_(std::move(shape)) {
  require_inside(shape_, rows);
  require_finite(rows.values);
  if (!times.empty() && times.size() != rows.size())
    throw InvalidArgument("each row needs one time");
  context.require_memory(2 * sorting_memory(shape_.size(), rows.size()), "keeping the rows");
  const ThreadScope threads(context);

  Runs cells = sort_into_runs(rows, shape_, all_modes(shape_.size()), shape_.size());
  const auto time_and_value = [&](Count row) {
    return std::pair(times.empty() ? 0 : times[row], rows.values[row]);
  };
  parallel_for(cells.size(), [&](Count cell) {
    const auto repeats = std::span(cells.order).subspan(cells.starts[cell], cells.length(cell));
    std::ranges::sort(repeats, {}, time_and_value);
  });

  for (const Buffer<Index>& column : rows.coordinates)
    rows_.coordinates.push_back(gather<Index>(column, cells.order));
  rows_.values = gather<double>(rows.values, cells.order);
  if (!times.empty()) times_ = gather(times, cells.order);
}

bool EventTable::starts_a_cell(Count event) const {
  return event == 0 || std::ranges::any_of(rows_.coordinates, [&](const Buffer<Index>& column) {
           return column[event] != column[event - 1];
         });
}

EventTable EventTable::select(const std::vector<bool>& keep) const {
  EventTable kept;
  kept.shape_ = shape_;
  for (const Buffer<Index>& column : rows_.coordinates)
    kept.rows_.coordinates.push_back(select_items<Index>(column, keep));
  kept.rows_.values = select_items<double>(rows_.values, keep);
  kept.times_ = select_items(times(), keep);
  return kept;
}

EventTable EventTable::select_cells(const std::vector<bool>& keep) const {
  if (keep.size() == size()) return select(keep);
  std::vector<bool> keep_event(size());
  Count cells_seen = 0;
  for (Count event = 0; event < size(); ++event) {
    if (starts_a_cell(event)) ++cells_seen;
    keep_event[event] = keep.at(cells_seen - 1);
  }
  return select(keep_event);
}

EventTable EventTable::renumbered(Shape shape,
                                  const std::vector<std::vector<Index>>& new_index) && {
  shape_ = std::move(shape);
  for (Mode mode = 0; mode < shape_.size(); ++mode) {
    for (Index& label : rows_.coordinates[mode]) label = new_index[mode][label];
  }
  return std::move(*this);
}

SparseTensor EventTable::to_tensor(Repeats repeats, const Context& context,
                                   Buffer<double>* latest_times) const {
  if (latest_times != nullptr) *latest_times = times_;
  return merge_repeats(shape_, rows_, repeats, context, latest_times);
}

}  // namespace cubesvd
