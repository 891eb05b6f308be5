#pragma once

#include <algorithm>
#include <map>
#include <optional>

#include "base/persistent.hpp"
#include "rank/index/sparse_row.hpp"

// Arrays and sparse rows that borrow a large base, and hold only what writes have changed since. A
// copy is cheap, and later changes do not touch it. Past the end of the base, all is empty or 0.
namespace cubesvd {

template <class T>
class PatchedArray {
 public:
  PatchedArray() = default;
  explicit PatchedArray(std::span<const T> base) : base_(base) {}

  [[nodiscard, gnu::always_inline]] T operator[](Count i) const {
    if (const T* changed = changed_.find(i)) return *changed;
    return i < base_.size() ? base_[i] : T{};
  }
  [[nodiscard]] bool has_changed(Count i) const { return changed_.find(i) != nullptr; }
  void set(Count i, T value) { changed_.set(i, value); }

 private:
  std::span<const T> base_;
  PersistentArray<T> changed_;
};

/// A view beside the owner of its contents, so that a reader need not follow the owner's pointer.
template <class View>
struct SharedView {
  View view;
  std::shared_ptr<const void> owner;
};

class PatchedRows {
 public:
  PatchedRows() = default;
  PatchedRows(std::span<const Count> offsets, std::span<const Index> indices,
              std::span<const double> values)
      : offsets_(offsets), indices_(indices), values_(values) {}
  explicit PatchedRows(const CsrMatrix& base)
      : PatchedRows(base.offsets(), base.indices(), base.values()) {}

  /// The row of a label that is not known is empty.
  [[nodiscard, gnu::always_inline]] SparseRow operator[](std::optional<Index> row) const {
    if (!row) return {};
    if (const auto* changed = changed_.find(*row)) return changed->view;
    if (*row + Count{1} >= offsets_.size()) return {};
    const Count first = offsets_[*row];
    const Count size = offsets_[*row + 1] - first;
    return {indices_.subspan(first, size), values_.subspan(first, size)};
  }
  void set(Index row, OwnedRow entries) {
    const auto owned = std::make_shared<const OwnedRow>(std::move(entries));
    changed_.set(row, {{owned->indices, owned->values}, owned});
  }
  /// Adds each step to the row's entry in that column. An entry that becomes 0 is dropped.
  void add(Index row, const std::map<Index, double>& steps);

 private:
  std::span<const Count> offsets_;
  std::span<const Index> indices_;
  std::span<const double> values_;
  PersistentArray<SharedView<SparseRow>> changed_;
};

/// What is to leave a sorted list, and what is then to join it.
struct ListEdit {
  template <class Less>
  [[nodiscard]] std::vector<Index> applied_to(std::span<const Index> old, Less less) {
    std::vector<Index> kept(old.begin(), old.end());
    std::ranges::sort(removed);
    if (!removed.empty())
      std::erase_if(kept, [&](Index item) { return std::ranges::binary_search(removed, item); });

    // `less` is slow and few items join, so each one's place is found by binary search.
    std::ranges::sort(added, less);
    std::vector<Index> merged;
    merged.reserve(kept.size() + added.size());
    auto next = kept.begin();
    for (const Index item : added) {
      const auto place = std::upper_bound(next, kept.end(), item, less);
      merged.insert(merged.end(), next, place);
      merged.push_back(item);
      next = place;
    }
    merged.insert(merged.end(), next, kept.end());
    return merged;
  }

  std::vector<Index> removed;
  std::vector<Index> added;
};

/// A list of indices for each row, stored one after the other.
struct Lists {
  [[nodiscard]] std::span<const Index> operator[](Index row) const {
    return std::span(items).subspan(offsets[row], offsets[row + 1] - offsets[row]);
  }

  std::vector<Count> offsets{0};
  std::vector<Index> items;
};

/// Row r lists each position i with `keys[i] == r`, ascending.
[[nodiscard]] Lists group_positions(std::span<const Index> keys, Index rows);

/// Lists whose order is kept by their owner, through the `less` that it passes.
class PatchedLists {
 public:
  PatchedLists() = default;
  explicit PatchedLists(const Lists& base) : offsets_(base.offsets), items_(base.items) {}

  [[nodiscard, gnu::always_inline]] std::span<const Index> operator[](
      std::optional<Index> row) const {
    if (!row) return {};
    if (const auto* changed = changed_.find(*row)) return changed->view;
    if (*row + Count{1} >= offsets_.size()) return {};
    return items_.subspan(offsets_[*row], offsets_[*row + 1] - offsets_[*row]);
  }
  void set(Index row, std::vector<Index> items) {
    const auto owned = std::make_shared<const std::vector<Index>>(std::move(items));
    changed_.set(row, {*owned, owned});
  }
  template <class Less>
  void edit(std::map<Index, ListEdit>&& edits, Less less) {
    for (auto& [row, edit] : edits) set(row, edit.applied_to((*this)[row], less));
  }

 private:
  std::span<const Count> offsets_;
  std::span<const Index> items_;
  PersistentArray<SharedView<std::span<const Index>>> changed_;
};

}  // namespace cubesvd
