#pragma once

#include "cubesvd/analysis/usage.hpp"
#include "recommend/sparse_row.hpp"

namespace cubesvd {

/// A table's rows, counted and indexed in the ways that predictions ask.
class RowIndex {
 public:
  RowIndex(const SparseTensor& x, std::optional<Mode> users, const Context& context);

  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] Mode order() const { return shape_.size(); }
  [[nodiscard]] double total() const { return total_; }
  /// The rows of each label.
  [[nodiscard]] std::span<const double> totals(Mode mode) const { return totals_[mode]; }
  [[nodiscard]] const Usage& usage(Mode mode) const { return usage_[mode]; }

  /// How many rows each label of `mode` shares with each of `other`.
  [[nodiscard]] const CsrMatrix& pairs(Mode mode, Mode other) const {
    return pairs_[mode * order() + other];
  }

  /// The labels of `mode` that make an entry with the other indices of `cell`, ascending.
  [[nodiscard]] std::span<const Index> fiber(Mode mode, std::span<const Index> cell) const;

  /// The values of those entries, as multiples of `unit()`.
  [[nodiscard]] std::span<const float> fiber_values(Mode mode, std::span<const Index> cell) const;
  /// The mean value of an entry.
  [[nodiscard]] double unit() const { return total_ / static_cast<double>(fibers_[0].keys.size()); }

 private:
  /// The entries by their fibers along one mode.
  struct Fibers {
    std::vector<std::uint64_t> keys;
    std::vector<Index> labels;
    /// In units of the mean.
    std::vector<float> values;
  };

  [[nodiscard]] std::uint64_t key_of(Mode mode, std::span<const Index> cell) const;

  Shape shape_;
  double total_ = 0;
  std::vector<std::vector<double>> totals_;
  std::vector<Usage> usage_;
  std::vector<CsrMatrix> pairs_;
  std::vector<Fibers> fibers_;
};

}  // namespace cubesvd
