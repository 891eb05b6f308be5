#pragma once

#include "cubesvd/base/context.hpp"
#include "cubesvd/linalg/matrix.hpp"
#include "cubesvd/tensor/sparse_tensor.hpp"

// Gradient training of embeddings: a row of numbers for each label. The rows of a question's labels
// make a query vector, and an answer's score is the dot product of its own row with that vector.
namespace cubesvd {

/// The rows of a question's labels, in the order of their modes.
using LabelRows = std::span<const std::span<const double>>;

/// How those rows make the query vector.
struct QueryRule {
  void (*combine)(LabelRows rows, std::span<double> query);
  /// The chain rule: it writes the gradient for `rows[which]`, given that for the query vector.
  void (*backpropagate)(LabelRows rows, Count which, std::span<const double> query_gradient,
                        std::span<double> row_gradient);
};

struct SoftmaxSettings {
  double passes = 30;
  /// Large data gets fewer passes, so that about this many scores are computed in all.
  double most_scores = 1e9;
  /// Adagrad's learning rate.
  double rate = 0.1;
  /// The weights of the penalties on the squares and on the cubes of each row that is used.
  double square_penalty = 0;
  double cube_penalty = 0;
  /// The chance that a label is left open. The embeddings of each given mode then have a last row
  /// that stands for an open mode.
  double dropout = 0;
  std::uint64_t seed = kDefaultSeed;
};

/// Minimises the cross-entropy of each entry's answer, by Adagrad on minibatches. With many answers
/// it uses a sampled softmax. No result depends on the number of threads.
/// @param x whose values weigh the entries.
/// @param embeddings for each mode, a row per label.
/// @param fixed_rows for each mode, how many of its first rows stay as they are. Only the entries
/// with a label past those are learned.
void train_softmax(const SparseTensor& x, Mode answer, QueryRule rule, std::span<Matrix> embeddings,
                   const Shape& fixed_rows, const SoftmaxSettings& settings,
                   const Context& context);

/// For each mode, the gradient that training computes when all of `x` is one minibatch: that of the
/// entries' summed cross-entropy, without the penalties.
/// @throws InvalidArgument if `x` is larger than a minibatch.
[[nodiscard]] std::vector<Matrix> softmax_gradients(const SparseTensor& x, Mode answer,
                                                    QueryRule rule, std::span<Matrix> embeddings);

}  // namespace cubesvd
