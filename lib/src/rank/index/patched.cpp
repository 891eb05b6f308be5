#include "rank/index/patched.hpp"

namespace cubesvd {

void PatchedRows::add(Index row, const std::map<Index, double>& steps) {
  const SparseRow old = (*this)[row];
  OwnedRow sum;
  sum.indices.reserve(old.size() + steps.size());
  sum.values.reserve(old.size() + steps.size());
  Count copied = 0;
  const auto copy_up_to = [&](Count end) {
    const auto indices = old.indices.subspan(copied, end - copied);
    const auto values = old.values.subspan(copied, end - copied);
    sum.indices.insert(sum.indices.end(), indices.begin(), indices.end());
    sum.values.insert(sum.values.end(), values.begin(), values.end());
    copied = end;
  };
  for (const auto& [column, step] : steps) {
    copy_up_to(std::ranges::lower_bound(old.indices, column) - old.indices.begin());
    double value = step;
    if (copied < old.size() && old.indices[copied] == column) {
      value += old.values[copied];
      ++copied;
    }
    if (value != 0) sum.append(column, value);
  }
  copy_up_to(old.size());
  set(row, std::move(sum));
}

Lists group_positions(std::span<const Index> keys, Index rows) {
  Lists lists{std::vector<Count>(Count{rows} + 1, 0), std::vector<Index>(keys.size())};
  for (const Index key : keys) ++lists.offsets[key + 1];
  std::partial_sum(lists.offsets.begin(), lists.offsets.end(), lists.offsets.begin());
  std::vector<Count> next_free = lists.offsets;
  for (Index position = 0; position < keys.size(); ++position) {
    Count& place = next_free[keys[position]];
    lists.items[place] = position;
    ++place;
  }
  return lists;
}

}  // namespace cubesvd
