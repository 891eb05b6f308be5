#pragma once

#include <vector>

#include "cubesvd/spectral/gram_operator.hpp"
#include "tensor/column_block.hpp"
#include "tensor/entry_order.hpp"

namespace cubesvd {

/// The Gram operator of a sparse unfolding, as Σ a aᵀ over its columns a.
///
/// A column with one entry adds only to the diagonal, and is folded into it. The others are
/// shared evenly among the threads, whatever the sizes of the slices. Inside, rows are
/// renumbered by falling frequency, so that the few which most entries touch stay in cache.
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
  struct Part {
    ColumnBlock columns;
    Buffer<ColumnBlock::Slot> slots;
  };

  void fill(Part& part, const SparseTensor& x, Mode mode, const Runs& fibers, Range range) const;

  GramProperties properties_;
  bool is_pattern_ = false;
  /// Each row's number inside the operator, and the inverse.
  Buffer<Index> inner_row_;
  Buffer<Index> outer_row_;
  /// By inner row, as are the rest.
  Buffer<double> diagonal_;

  std::vector<Part> parts_;
};

}  // namespace cubesvd
