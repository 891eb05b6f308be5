#include "recommend/live/patched.hpp"

namespace cubesvd {

void PatchedRows::count(const Revision& revision, Mode mode, Mode other) {
  std::map<Index, std::map<Index, double>> steps;
  for (const auto& [cell, step, time] : revision.changes) steps[cell[mode]][cell[other]] += step;
  for (const auto& [row, own_steps] : steps) {
    const SparseRow old = (*this)[row];
    OwnedRow sum;
    sum.indices.reserve(old.size() + own_steps.size());
    sum.values.reserve(sum.indices.capacity());
    auto next = old.indices.begin();
    const auto copy_up_to = [&](auto end) {
      const auto values = old.values.subspan(next - old.indices.begin(), end - next);
      sum.values.insert(sum.values.end(), values.begin(), values.end());
      sum.indices.insert(sum.indices.end(), std::exchange(next, end), end);
    };
    for (auto [column, value] : own_steps) {
      copy_up_to(std::lower_bound(next, old.indices.end(), column));
      if (next != old.indices.end() && *next == column)
        value += old.values[next++ - old.indices.begin()];
      if (value == 0) continue;
      sum.indices.push_back(column);
      sum.values.push_back(value);
    }
    copy_up_to(old.indices.end());
    set(row, std::move(sum));
  }
}

std::map<Index, double> steps_by_label(const Revision& revision, Mode mode) {
  std::map<Index, double> steps;
  for (const TaggingChange& change : revision.changes) steps[change.cell[mode]] += change.step;
  return steps;
}

}  // namespace cubesvd
