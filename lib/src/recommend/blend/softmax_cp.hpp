#pragma once

#include "cubesvd/recommend/predictor.hpp"

// CP trained to rank (Lacroix, Usunier and Obozinski 2018). Answer y scores ⟨a ∘ b + a′ + b′, y⟩
// plus an offset. A given label's row is a followed by a′, and the last row of its table is for a
// mode that is left open. An answer's row is y followed by its offset.
namespace cubesvd {

/// The part that has the rows of `mode`.
[[nodiscard]] std::string table_name(Mode answer, Mode mode);

/// @param known the parts of a model of fewer labels, whose rows are kept; or none.
[[nodiscard]] Parts learn_softmax_cp(const SparseTensor& rows, Mode answer, const Parts& known,
                                     std::uint64_t seed, const Context& context);

class SoftmaxCp {
 public:
  /// It borrows `parts`.
  /// @throws InvalidArgument if they are not of this shape.
  SoftmaxCp(const Parts& parts, const Shape& shape, Mode answer);

  /// The chance of each answer. A given label that it has no row for counts as open.
  [[nodiscard]] std::vector<double> chances(const Prediction& question) const;

 private:
  std::vector<const DenseTensor*> tables_;
};

}  // namespace cubesvd
