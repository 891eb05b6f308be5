#include "io/tensors/indexed_entries.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "cubesvd/base/checked.hpp"

namespace cubesvd {
namespace {

template <class T>
void move_onto(Buffer<T>& all, Buffer<T> more) {
  if (all.empty()) return all.swap(more);
  all.resize(all.size() + more.size());
  std::ranges::copy_backward(more, all.end());
}

// Converts coordinates from positions in `own` to positions in `all`, which is a superset of `own`.
void renumber(std::span<Index> coordinates, const FileIndices& own, const FileIndices& all) {
  if (own.size() == all.size()) return;
  std::vector<Index> places(own.size());
  std::ranges::transform(own, places.begin(), [&](std::uint64_t index) {
    return narrow<Index>(std::ranges::lower_bound(all, index) - all.begin());
  });
  for (Index& coordinate : coordinates) coordinate = places[coordinate];
}

}  // namespace

LabelledEntries join_parts(std::vector<IndexedEntries> parts, Mode order,
                           const std::function<FileIndices(const FileIndices&)>& widen) {
  if (std::ranges::any_of(parts,
                          [&](const IndexedEntries& part) { return part.indices.size() != order; }))
    throw DataError("the inputs differ in their number of modes");
  std::vector<FileIndices> all(order);
  for (Mode mode = 0; mode < order; ++mode) {
    for (const IndexedEntries& part : parts)
      all[mode].insert(all[mode].end(), part.indices[mode].begin(), part.indices[mode].end());
    if (parts.size() > 1) std::ranges::sort(all[mode]);
    all[mode].erase(std::unique(all[mode].begin(), all[mode].end()), all[mode].end());
    if (widen) all[mode] = widen(all[mode]);
  }
  LabelledEntries joined{Vocabularies(order, Vocabulary({}, {})), Entries(order)};
  for_each_part(order, [&](Mode mode) {
    joined.modes[mode] = Vocabulary::of_numbers(mode, all[mode]);
    for (auto& [entries, indices] : parts) {
      renumber(entries.coordinates[mode], indices[mode], all[mode]);
      move_onto(joined.entries.coordinates[mode], std::move(entries.coordinates[mode]));
    }
  });
  for (IndexedEntries& part : parts)
    move_onto(joined.entries.values, std::move(part.entries.values));
  return joined;
}

}  // namespace cubesvd
