#pragma once

#include "cubesvd/analysis/usage.hpp"
#include "recommend/live/patched.hpp"

namespace cubesvd {

/// A table's rows, counted and indexed in the ways that predictions ask. A copy is cheap.
class RowIndex {
 public:
  RowIndex(const SparseTensor& x, std::optional<Mode> users, const Context& context);

  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] Mode order() const { return shape_.size(); }
  [[nodiscard]] double total() const { return total_; }
  /// The rows of each label.
  [[nodiscard]] const PatchedArray<double>& totals(Mode mode) const { return totals_[mode]; }
  /// As in Usage.
  [[nodiscard]] double witnesses(Mode mode, Index label) const { return witnesses_[mode][label]; }
  /// How many rows each label of `mode` shares with each of `other`.
  [[nodiscard]] const PatchedRows& pairs(Mode mode, Mode other) const {
    return pairs_[mode * order() + other];
  }
  /// The labels of `mode` that make an entry with the other indices of `cell`, ascending.
  [[nodiscard]] std::span<const Index> fiber(Mode mode, std::span<const Index> cell) const {
    return entries_along(mode, cell).first;
  }
  /// The values of those entries, as multiples of `unit()`.
  [[nodiscard]] std::span<const float> fiber_values(Mode mode, std::span<const Index> cell) const {
    return entries_along(mode, cell).second;
  }
  /// The mean value of an entry.
  [[nodiscard]] double unit() const { return unit_; }

  /// For rows that are taggings. It takes time in proportion to the rows of the labels that change.
  void apply(const Revision& revision);
  [[nodiscard]] bool is_revised() const { return !changed_fibers_[0].empty(); }

 private:
  struct Base;
  struct Fiber {
    std::vector<Index> labels;
    std::vector<float> values;
  };

  [[nodiscard]] std::pair<std::span<const Index>, std::span<const float>> entries_along(
      Mode mode, std::span<const Index> cell) const;

  std::shared_ptr<const Base> base_;
  Shape shape_;
  double total_;
  double unit_;
  std::vector<PatchedArray<double>> totals_;
  std::vector<PatchedArray<double>> witnesses_;
  std::vector<PatchedRows> pairs_;
  std::vector<PersistentMap<std::uint64_t, Fiber>> changed_fibers_;
};

}  // namespace cubesvd
