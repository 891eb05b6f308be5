#pragma once

#include <vector>

#include "cubesvd/spectral/gram_operator.hpp"
#include "tensor/column_block.hpp"
#include "tensor/entry_order.hpp"

namespace cubesvd {

/// The Gram operator of a sparse unfolding, as Σ a aᵀ over its columns a.
///
/// A column with one entry adds only to the diagonal, so it is summed into the diagonal and not
/// stored. The other columns are divided evenly into one part per thread, whatever the sizes of the
/// slices. A part has a slot for each row that it touches. The slots are grouped into tiers by how
/// often the row is used, most frequent first, so that the frequent rows stay in the cache.
class FiberGram final : public GramOperator {
 public:
  FiberGram(const SparseTensor& x, Mode mode);

  /// What each row adds to `apply_cost`, however few entries there are.
  static constexpr double kRowCost = 2;

  /// The most bytes that the operator of any mode takes, while it is built or after.
  [[nodiscard]] static double memory(const SparseTensor& x);

  [[nodiscard]] GramProperties properties() const override { return properties_; }
  void apply(std::span<const double> x, std::span<double> y) override;
  [[nodiscard]] Matrix matrix() const override;

 private:
  static constexpr Count kTiers = 4;

  struct Part {
    /// After `assign_slots`, the row indices in this block are indices into `slots`.
    ColumnBlock columns;
    Buffer<ColumnBlock::Slot> slots;
    /// The row of each slot. They ascend within each tier of frequency.
    Buffer<Index> rows;
    /// For the final summation the rows are split into n ranges, where n is the number of parts.
    /// Element `tier * n + range` is the first slot of that range in that tier. The slot count is
    /// last.
    std::vector<Index> range_starts;
  };

  /// Stores the fibers in `range` as the part's columns. Returns the part's share of the diagonal.
  Buffer<double> fill(Part& part, const SparseTensor& x, Mode mode, const Runs& fibers,
                      Range range) const;
  /// Gives a slot to each row that the part touches, and renumbers the part's entries by slot.
  void assign_slots(Part& part) const;

  GramProperties properties_;
  /// All values are equal and nonzero, so each is ±1 after scaling and none needs to be stored.
  bool is_pattern_ = false;
  Buffer<double> diagonal_;
  std::vector<Part> parts_;
};

}  // namespace cubesvd
