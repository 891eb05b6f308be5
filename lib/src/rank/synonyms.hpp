#pragma once

#include "rank/scorer.hpp"

// Labels are alike if they go with the same labels of the other modes, which are called their
// contexts. They need never share a row, as two spellings of one tag seldom do.
//
// A label's profile is a sparse row of length 1: its positive pointwise mutual information (PPMI)
// with each context, times the root of their rows together. Its vector is that profile in the
// leading 64 singular vectors of all profiles.
namespace cubesvd {

/// Adds the vectors of every mode's labels, unless `learned` has them.
void learn_label_vectors(const LearningSetup& setup, Learned& learned);

/// @throws InvalidArgument if `parts` lack them.
[[nodiscard]] const DenseTensor& label_vectors_of(const Parts& parts, Mode mode);

class Synonyms {
 public:
  /// It borrows `parts`.
  /// @throws InvalidArgument unless they have a vector for each label.
  Synonyms(const TableIndex& index, Mode mode, const Parts& parts);

  /// A label's score is the mean of the cosines of the profiles and of the vectors, times a
  /// confidence that grows with the label's number of users.
  /// @param index the one that this was made from, or a revision of it.
  [[nodiscard]] Ranking nearest(const TableIndex& index, Index label, Count count) const;

 private:
  Mode mode_;
  CsrMatrix profiles_;
  /// The transpose of `profiles_`.
  CsrMatrix by_context_;
  const DenseTensor& vectors_;
};

}  // namespace cubesvd
