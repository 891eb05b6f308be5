#include "data/repeats.hpp"

#include <fmt/format.h>

#include "cubesvd/data/text.hpp"
#include "tensor/entry_order.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {

SparseTensor merge_repeats(const Shape& shape, Entries entries, Repeats repeats,
                           const Context& context) {
  if (repeats == Repeats::sum) return {shape, std::move(entries), context};
  if (repeats == Repeats::count_once)
    return SparseTensor(shape, std::move(entries), context).pattern();
  const ThreadScope threads(context);
  require_inside(shape, entries);
  const Buffer<Count> starts =
      sort_into_runs(entries, shape, all_modes(shape.size()), shape.size()).starts;
  Entries sums = SparseTensor(shape, std::move(entries), context).release();
  for (Count cell = 0; cell < sums.size(); ++cell)
    sums.values[cell] /= static_cast<double>(starts[cell + 1] - starts[cell]);
  return {shape, std::move(sums), context};
}

std::string describe_merge(Count count, Repeats repeats) {
  constexpr std::array kRules{
      "values with the same labels are summed, unless `aggregate=mean` is given",
      "each distinct row counts 1",
      "values with the same labels are averaged, unless `aggregate=sum` is given"};
  return fmt::format("merged {}: {}", counted(count, "repeated entry", "repeated entries"),
                     kRules.at(static_cast<Count>(repeats)));
}

}  // namespace cubesvd
