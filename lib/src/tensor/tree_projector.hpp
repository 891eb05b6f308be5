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
  /// @param factors by mode, not by level.
  TreeProjector(const EntryTree& tree, std::span<const Matrix> factors, const Context& context);

  /// The bytes that one takes, for ranks by level.
  [[nodiscard]] static double memory(const Shape& ranks);

  /// Writes the projection of the entries in `range`, which agree at all levels before `level`.
  void project(Mode level, Range range, std::span<double> out);

  /// Adds their share of X₍ₙ₎ (⊗U) G₍ₙ₎ᵀ for the tree's target mode. `core` is G, by level, and
  /// already multiplied by the factor rows of the levels before.
  void add_product(Mode level, Range range, const double* core, EntryTree::Rows out);

 private:
  /// Some children of a node.
  struct Batch {
    Count count = 0;
    /// Where each starts among the entries, and then where the last ends.
    std::vector<Count> starts;
    /// A row for each, as long as this level's rank.
    Matrix weights;
    /// A row for each, as long as the product of the later ranks.
    Matrix children;

    [[nodiscard]] Range child(Count i) const { return {starts[i], starts[i + 1]}; }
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
