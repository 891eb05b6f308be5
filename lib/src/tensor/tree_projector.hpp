#pragma once

#include "cubesvd/linalg/blas.hpp"
#include "tensor/entry_tree.hpp"

namespace cubesvd {

/// Multiplies one thread's part of a tree by the factors of a Tucker model.
///
/// The projection of a node is Σ u ⊗ (projection of child) over its children, where u is the
/// child's factor row. That is one dgemm for each batch of children.
class TreeProjector {
 public:
  /// @param factors indexed by mode, not by the tree's level.
  TreeProjector(const EntryTree& tree, std::span<const Matrix> factors, const Context& context);

  /// The bytes that one projector takes. `ranks` is indexed by level.
  [[nodiscard]] static double memory(const Shape& ranks);

  /// Writes the projection of the entries in `range`, which agree at all levels before `level`.
  void project(Mode level, Range range, std::span<double> out);

  /// Adds what the entries in `range` contribute to X₍ₙ₎ (⊗U) G₍ₙ₎ᵀ, where n is the tree's target
  /// mode. `core` is G with its modes in the order of the levels, already contracted with the
  /// factor rows of the levels before `level`.
  void add_product(Mode level, Range range, const double* core, EntryTree::Rows out);

 private:
  /// Consecutive children of one node, which are multiplied in one dgemm.
  struct Batch {
    Count count = 0;
    /// The first entry of each child, followed by the end of the last child.
    std::vector<Count> starts;
    /// A row for each child, as long as this level's rank: its factor row, or its share of the
    /// output.
    Matrix weights;
    /// A row for each child, as long as the product of the later ranks: its projection, or the
    /// contracted core that is passed down to it.
    Matrix children;

    [[nodiscard]] Range child(Count i) const { return {starts[i], starts[i + 1]}; }
    /// The rows of `weights` or `children` that are in use.
    [[nodiscard]] MatrixView filled(const Matrix& rows) const {
      return {rows.values().data(), count, rows.columns()};
    }
  };

  /// Takes the next children off the front of `range`.
  Batch& next_batch(Mode level, Range& range);
  void gather_weights(Mode level);
  void project_children(Mode level);
  void project_fibers(Batch& batch) const;
  [[nodiscard]] const Matrix& factor(Mode level) const { return factors_[tree_.modes()[level]]; }

  const EntryTree& tree_;
  std::span<const Matrix> factors_;
  const Context& context_;
  std::vector<Batch> batches_;
};

}  // namespace cubesvd
