#pragma once

#include <algorithm>
#include <map>

#include "base/persistent.hpp"
#include "cubesvd/recommend/revision.hpp"
#include "recommend/sparse_row.hpp"

// Arrays and sparse rows that borrow a large base, and hold only what has changed since. A copy is
// cheap, and is not touched by later changes. Past the end of the base, all is empty or 0.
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

/// A view, and what keeps its contents alive. A reader need not follow the pointer.
template <class View>
struct SharedView {
  View view;
  std::shared_ptr<const void> owner;
};

struct OwnedRow {
  std::vector<Index> indices;
  std::vector<double> values;
};

class PatchedRows {
 public:
  PatchedRows() = default;
  /// @param values to stand in for the base's own, if there are any.
  explicit PatchedRows(const CsrMatrix& base, std::span<const double> values = {})
      : offsets_(base.offsets()),
        indices_(base.indices()),
        values_(values.empty() ? base.values() : values) {}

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
  /// For rows that count the taggings of each label of `mode` by those of `other`.
  void count(const Revision& revision, Mode mode, Mode other);

 private:
  std::span<const Count> offsets_;
  std::span<const Index> indices_;
  std::span<const double> values_;
  PersistentArray<SharedView<SparseRow>> changed_;
};

/// What is to leave a sorted list, and then to join it.
struct ListEdit {
  std::vector<Index> removed;
  std::vector<Index> added;

  template <class Less>
  [[nodiscard]] std::vector<Index> applied(std::span<const Index> old, Less less) {
    std::vector<Index> kept(old.begin(), old.end());
    std::ranges::sort(removed);
    if (!removed.empty())
      std::erase_if(kept, [&](Index one) { return std::ranges::binary_search(removed, one); });
    std::ranges::sort(added, less);
    // To compare costs more than to copy, so this searches where a plain merge would step.
    std::vector<Index> all;
    all.reserve(kept.size() + added.size());
    auto next = kept.begin();
    for (const Index one : added) {
      const auto end = std::upper_bound(next, kept.end(), one, less);
      all.insert(all.end(), std::exchange(next, end), end);
      all.push_back(one);
    }
    all.insert(all.end(), next, kept.end());
    return all;
  }
};

/// A list of indices for each row, in an order that its owner keeps.
class PatchedLists {
 public:
  PatchedLists() = default;
  PatchedLists(std::span<const Count> offsets, std::span<const Index> items)
      : offsets_(offsets), items_(items) {}

  [[nodiscard]] std::span<const Index> operator[](std::optional<Index> row) const {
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
    for (auto& [row, edit] : edits) set(row, edit.applied((*this)[row], less));
  }

 private:
  std::span<const Count> offsets_;
  std::span<const Index> items_;
  PersistentArray<SharedView<std::span<const Index>>> changed_;
};

/// The sum of the steps of each label of `mode` that a revision names.
[[nodiscard]] std::map<Index, double> steps_by_label(const Revision& revision, Mode mode);

}  // namespace cubesvd
