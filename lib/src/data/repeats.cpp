#include "data/repeats.hpp"

#include <fmt/format.h>

#include "cubesvd/data/text.hpp"
#include "tensor/entry_order.hpp"

namespace cubesvd {

SparseTensor merge_repeats(const Shape& shape, Entries entries, Repeats repeats,
                           const Context& context, Buffer<double>* times) {
  const bool has_times = times != nullptr && !times->empty();
  if (repeats == Repeats::sum && !has_times) return {shape, std::move(entries), context};
  const ThreadScope threads(context);
  require_inside(shape, entries);
  require_finite(entries.values);
  context.require_memory(sorting_memory(shape.size(), entries.size()), "sorting the entries");
  const Runs cells = sort_into_cells(entries, shape);
  context.check_stop();
  Buffer<double>& values = entries.values;
  if (repeats != Repeats::count_once) values = sum_runs(cells, std::move(values));
  if (has_times) {
    *times = reduce_runs(cells, [all = times->data()](std::span<const Count> rows) {
      double latest = all[rows[0]];
      for (const Count row : rows.subspan(1)) latest = std::max(latest, all[row]);
      return latest;
    });
  }
  // With `count_once` every value is overwritten below, so a much larger buffer can be freed first.
  if (repeats == Repeats::count_once && cells.size() < values.size() / 2) values = Buffer<double>();
  values.resize(cells.size());
  if (repeats != Repeats::sum) {
    parallel_for(values.size(), [&](Count cell) {
      values[cell] =
          repeats == Repeats::mean ? values[cell] / static_cast<double>(cells.length(cell)) : 1;
    });
  }
  return {shape, std::move(entries), context};
}

std::string describe_merge(Count count, Repeats repeats) {
  // In the order of the enumerators of `Repeats`.
  constexpr std::array kRules{
      "values with the same labels are summed, unless `aggregate=mean` is given",
      "each distinct row counts 1",
      "values with the same labels are averaged, unless `aggregate=sum` is given"};
  return fmt::format("merged {}: {}", counted(count, "repeated entry", "repeated entries"),
                     kRules.at(static_cast<Count>(repeats)));
}

}  // namespace cubesvd
