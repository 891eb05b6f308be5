#pragma once

#include "rank/learning/softmax.hpp"
#include "rank/scorer.hpp"

// CP trained to rank (Lacroix, Usunier and Obozinski 2018). A given label has two vectors: a, which
// is multiplied with those of the other given labels, and a′, which is added. So for two given
// labels, answer y scores ⟨a ∘ b + a′ + b′, y⟩ plus an offset of its own.
//
// A given label's row is a followed by a′, and the last row of its matrix stands for an open mode.
// An answer's row is y followed by its offset.
namespace cubesvd {

/// How the rows of the given labels make the vector that the answers' rows are multiplied with.
extern const QueryRule kSoftmaxCpRule;

void learn_softmax_cp(const LearningSetup& setup, Learned& learned);

class SoftmaxCp {
 public:
  /// It borrows the learned parts.
  /// @throws InvalidArgument if they do not match the rows.
  explicit SoftmaxCp(const RankingSetup& setup);

  /// The chance of each answer that has a row. A given label without a row counts as open.
  [[nodiscard]] std::vector<double> chances(const Query& query) const;

 private:
  std::vector<const DenseTensor*> embeddings_;
};

/// The chances for one question, with 0 for the labels that writes have added.
struct CpChances {
  CpChances(const SoftmaxCp& cp, const QueryContext& context)
      : of_label(cp.chances(context.query)), greatest(std::ranges::max(of_label)) {
    of_label.resize(context.index.shape()[context.query.mode]);
  }

  std::vector<double> of_label;
  double greatest;
};

}  // namespace cubesvd
