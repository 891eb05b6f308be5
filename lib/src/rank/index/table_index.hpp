#pragma once

#include <string>

#include "rank/index/post_index.hpp"

namespace cubesvd {

/// A table's rows, counted and indexed in the ways that signals ask. It is a base, made from the
/// trained rows, with patches for the writes since. A copy is cheap.
///
/// Each part of the base is built at its first use, so a round of training pays only for the parts
/// that its signals read.
class TableIndex {
 public:
  explicit TableIndex(TableRows rows);
  /// Builds every part of the base now.
  void build_all() const;

  /// The rows of the base, without the writes.
  [[nodiscard]] const TableRows& rows() const;
  [[nodiscard]] const Roles& roles() const { return rows().roles; }
  /// With any labels that writes have added.
  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] Mode order() const { return shape_.size(); }
  /// The number of cells that have a value, and the sum of those values.
  [[nodiscard]] Count size() const { return size_; }
  [[nodiscard]] double total() const { return total_; }
  /// The mean value of the base's cells.
  [[nodiscard]] double mean_value() const { return mean_value_; }

  /// For each label, the sum of its cells' values, and the number of those cells.
  [[nodiscard]] const PatchedArray<double>& totals(Mode mode) const { return totals_[mode]; }
  [[nodiscard]] const PatchedArray<double>& entries(Mode mode) const { return entries_[mode]; }
  /// How many users have the label. If no other mode holds users, its number of cells.
  [[nodiscard]] double user_count(Mode mode, Index label) const;
  [[nodiscard]] std::vector<double> user_counts(Mode mode) const;
  /// Whether a write took the label's last row.
  [[nodiscard]] bool is_gone(Mode mode, Index label) const {
    return entries_[mode].has_changed(label) && entries_[mode][label] == 0;
  }

  /// Co-occurrences: a row for each label of `row_mode`, with the sum of the values that it shares
  /// with each label of `column_mode`.
  [[nodiscard]] const PatchedRows& pairs(Mode row_mode, Mode column_mode) const;
  /// The labels of `mode` that have a value together with the other labels of `cell`, ascending.
  [[nodiscard]] std::span<const Index> fiber(Mode mode, std::span<const Index> cell) const;
  /// 0 for a cell without a value.
  [[nodiscard]] double value(std::span<const Index> cell) const;
  /// Only taggings have posts.
  [[nodiscard]] const PostIndex& posts() const;

  /// By their totals. Of two equal ones, the lower index counts as the more popular.
  [[nodiscard]] bool is_more_popular(Mode mode, Index label, Index other) const {
    const double own_total = totals_[mode][label];
    const double other_total = totals_[mode][other];
    return own_total != other_total ? own_total > other_total : label < other;
  }
  /// Calls `visit` with each label, the most popular first, until it returns false.
  template <class Visit>
  void visit_by_popularity(Mode mode, Visit visit) const {
    // This merges the labels that writes have moved into the order of the base.
    std::span<const Index> moved = moved_labels_[static_cast<Index>(mode)];
    for (const Index label : base_by_popularity(mode)) {
      if (totals_[mode].has_changed(label)) continue;
      while (!moved.empty() && is_more_popular(mode, moved.front(), label)) {
        if (!visit(moved.front())) return;
        moved = moved.subspan(1);
      }
      if (!visit(label)) return;
    }
    for (const Index label : moved) {
      if (!visit(label)) return;
    }
  }

  /// It takes time in proportion to the rows of the labels that change.
  void apply(const Revision& revision);
  [[nodiscard]] bool is_revised() const { return !revised_pairs_.empty(); }

 private:
  struct Base;
  /// The indices of a cell. A string serves, since the standard library can hash one.
  using CellKey = std::u32string;

  [[nodiscard]] std::span<const Index> base_by_popularity(Mode mode) const;
  void start_revising();
  void apply_to_mode(Mode mode, const Revision& revision, std::span<const int> cell_steps);

  std::shared_ptr<const Base> base_;
  Shape shape_;
  Count size_;
  double total_;
  double mean_value_;
  std::vector<PatchedArray<double>> totals_;
  std::vector<PatchedArray<double>> entries_;

  // These are empty until the first write.
  std::vector<PatchedRows> revised_pairs_;
  std::optional<PostIndex> revised_posts_;
  /// For each mode. The key has 0 in that mode.
  std::vector<PersistentMap<CellKey, std::vector<Index>>> revised_fibers_;
  PersistentMap<CellKey, double> revised_values_;
  /// For each mode, the labels whose totals have changed and are above 0, by popularity.
  PatchedLists moved_labels_;
};

}  // namespace cubesvd
