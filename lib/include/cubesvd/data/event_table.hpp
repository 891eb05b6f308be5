#pragma once

#include <vector>

#include "cubesvd/data/schema.hpp"
#include "cubesvd/tensor/sparse_tensor.hpp"

namespace cubesvd {

/// The rows of a table, before those with the same labels are merged into one cell. An event is
/// one row: its labels as indices, its value in the user's units, and perhaps its time.
///
/// The events are sorted by cell, then by time, then by value. So the table does not depend on the
/// order of the input, and the events of each cell of its tensor lie side by side.
class EventTable {
 public:
  /// @param times nothing, or the Unix seconds of each row.
  /// @throws InvalidArgument if a row is outside `shape`, or only some rows have a time.
  EventTable(Shape shape, const Entries& rows, std::span<const double> times,
             const Context& context = {});

  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] Count size() const { return rows_.size(); }
  [[nodiscard]] const Entries& rows() const { return rows_; }
  /// Empty, or one for each event.
  [[nodiscard]] std::span<const double> times() const { return times_; }

  /// The events for which `keep` is set.
  [[nodiscard]] EventTable select(const std::vector<bool>& keep) const;
  /// The events of the cells for which `keep` is set. It has a flag for each entry of the tensor.
  [[nodiscard]] EventTable select_cells(const std::vector<bool>& keep) const;
  /// The same events after labels were dropped. `new_index[mode][old index]` must keep the order of
  /// the labels that are used.
  [[nodiscard]] EventTable renumbered(Shape shape,
                                      const std::vector<std::vector<Index>>& new_index) &&;

  /// The tensor with an entry for each distinct cell.
  /// @param latest_times if given, it receives the time of each cell's last event.
  [[nodiscard]] SparseTensor to_tensor(Repeats repeats, const Context& context = {},
                                       Buffer<double>* latest_times = nullptr) const;

  bool operator==(const EventTable&) const = default;

 private:
  EventTable() = default;
  [[nodiscard]] bool starts_a_cell(Count event) const;

  Shape shape_;
  Entries rows_;
  Buffer<double> times_;
};

}  // namespace cubesvd
