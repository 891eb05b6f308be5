#pragma once

#include <vector>

#include "cubesvd/spectral/gram_operator.hpp"
#include "tensor/column_block.hpp"
#include "tensor/entry_order.hpp"

namespace cubesvd {

/// The Gram operator of a sparse unfolding, as Σ a aᵀ over its columns a.
///
/// A column with one entry adds only to the diagonal, and is folded into it. The others are
/// shared evenly among the threads, whatever the sizes of the slices. Each part has a slot for
/// each row that it touches, the frequent rows first, so that those stay in the cache.
class FiberGram final : public GramOperator {
 public:
  FiberGram(const SparseTensor& x, Mode mode);

  /// The part of `apply_cost` that each row has, however few entries there are.
  static constexpr double kRowCost = 2;

  /// The most bytes that the operator of any mode takes, while it is built or after.
  [[nodiscard]] static double memory(const SparseTensor& x);

  [[nodiscard]] GramProperties properties() const override { return properties_; }
  void apply(std::span<const double> x, std::span<double> y) override;
  [[nodiscard]] Matrix matrix() const override;

 private:
  static constexpr Count kTiers = 4;

  struct Part {
    /// Its rows are slots.
    ColumnBlock columns;
    Buffer<ColumnBlock::Slot> slots;
    /// The row of each slot. They ascend within each tier of frequency.
    Buffer<Index> rows;
    /// For each tier, the first slot of each of as many ranges of rows as there are parts.
    std::vector<Index> range_starts;
  };

  /// Returns the part's share of the diagonal.
  Buffer<double> fill(Part& part, const SparseTensor& x, Mode mode, const Runs& fibers,
                      Range range) const;
  void give_slots(Part& part) const;

  GramProperties properties_;
  bool is_pattern_ = false;
  Buffer<double> diagonal_;
  std::vector<Part> parts_;
};

}  // namespace cubesvd
