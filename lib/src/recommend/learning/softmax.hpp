#pragma once

#include "cubesvd/base/context.hpp"
#include "cubesvd/linalg/matrix.hpp"
#include "cubesvd/tensor/sparse_tensor.hpp"

// Gradient training of models that score an answer by the dot product of its row with a context,
// which is made of the rows of the question's labels.
namespace cubesvd {

/// How the rows of a question's labels, in the order of their modes, make its context.
struct ContextRule {
  void (*combine)(std::span<const std::span<const double>> rows, std::span<double> context);
  /// Writes the gradient for `rows[which]`, given that for the context.
  void (*split_gradient)(std::span<const std::span<const double>> rows, Count which,
                         std::span<const double> of_context, std::span<double> of_row);
};

struct SoftmaxSettings {
  double passes = 30;
  /// Large data gets fewer passes, so that about this many scores are computed in all.
  double most_scores = 1e9;
  double rate = 0.1;
  /// The weights of the penalties on the squares and on the cubes of each row that is used.
  double square_penalty = 0;
  double cube_penalty = 0;
  /// The chance that a label is left open. Each table but the answers' then has a last row for
  /// that.
  double dropout = 0;
  std::uint64_t seed = kDefaultSeed;
};

/// Minimises the cross-entropy of each entry's answer, by Adagrad on minibatches. With many
/// answers, negative sampling stands for all of them. No result depends on the number of threads.
/// @param x whose values weigh the entries.
/// @param tables for each mode, a row per label.
/// @param fixed for each mode, how many of its first rows stay as they are. Only entries with a
/// label past those are learned.
void train_softmax(const SparseTensor& x, Mode answer, ContextRule rule, std::span<Matrix> tables,
                   const Shape& fixed, const SoftmaxSettings& settings, const Context& context);

}  // namespace cubesvd
