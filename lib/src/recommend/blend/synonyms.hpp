#pragma once

#include "cubesvd/analysis/ranking.hpp"
#include "cubesvd/base/context.hpp"
#include "recommend/blend/row_index.hpp"

// Labels are alike if they go with the same labels of the other modes. They need never share a row,
// as two spellings of one tag seldom do.
namespace cubesvd {

/// For each label of `mode`, a row of unit length: its positive pointwise mutual information with
/// the labels of the other modes, times the root of their rows together. Users count only if there
/// are no others, since whoever uses one spelling uses no other.
[[nodiscard]] CsrMatrix label_profiles(const RowIndex& rows, Mode mode, std::optional<Mode> users);

/// The profiles in their leading singular vectors, at unit length again.
[[nodiscard]] DenseTensor label_vectors(const CsrMatrix& profiles, std::uint64_t seed,
                                        const Context& context);

/// The same for profiles that have changed, by two steps of subspace iteration from the vectors of
/// the first labels. That takes a tenth of the time.
[[nodiscard]] DenseTensor updated_vectors(const CsrMatrix& profiles, const DenseTensor& old,
                                          const Context& context);

class Synonyms {
 public:
  /// It borrows `vectors`.
  /// @throws InvalidArgument unless there is a vector for each label.
  Synonyms(Mode mode, std::optional<Mode> users, CsrMatrix profiles, const DenseTensor& vectors);

  /// By the mean of the cosines of the profiles and of the vectors, times the usage's confidence.
  /// @param rows those that it was made from, or a revision of them.
  [[nodiscard]] Ranking nearest(const RowIndex& rows, Index label, Count count) const;

 private:
  Mode mode_;
  std::optional<Mode> users_;
  CsrMatrix profiles_;
  CsrMatrix by_context_;
  const DenseTensor& vectors_;
};

}  // namespace cubesvd
