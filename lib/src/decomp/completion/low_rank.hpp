#pragma once

#include "cubesvd/base/random.hpp"
#include "cubesvd/decomp/decompose.hpp"

namespace cubesvd {

/// A penalty of 2 `weight` on each singular value s, or each weight of a CP model: the nuclear
/// norm. It is met by reweighted least squares, in which s² costs `weight` / (s + `softness`).
/// The softness keeps a component alive while it is still looking for its direction.
struct Ridge {
  double weight = 0;
  double softness = 0;

  [[nodiscard]] double per_square(double size) const {
    return weight > 0 ? weight / (size + softness) : 0;
  }
};

/// For each mode, a number for each label. A cell gets those of its labels.
using Offsets = std::vector<std::vector<double>>;

/// The components of a model that is being fitted to known cells, in either form.
class LowRank {
 public:
  LowRank() = default;
  LowRank(const LowRank&) = default;
  LowRank& operator=(const LowRank&) = delete;
  virtual ~LowRank() = default;

  [[nodiscard]] virtual std::unique_ptr<LowRank> clone() const = 0;
  [[nodiscard]] virtual CellDesign design(Mode mode) const = 0;
  /// The matrix P for which a row u of this mode's factor costs u P uᵀ.
  [[nodiscard]] virtual Matrix penalty(Mode mode, Ridge ridge) const = 0;
  /// Brings a factor whose rows were just fitted back into its standard form.
  virtual void settle(Mode mode, const Context& context) = 0;
  /// Fits what no factor's update reaches. `residual` gives each entry less the offsets.
  /// Returns the new squared error, if it has changed.
  virtual std::optional<double> fit_core(const TensorOperator& x, const CellMap& residual,
                                         Ridge ridge, const Context& context) = 0;
  /// The model times `scale`, with any offsets as further components.
  [[nodiscard]] virtual Decomposition finished(const Offsets& offsets, double scale, double norm,
                                               double fit, const Context& context) const = 0;

  std::vector<Matrix> factors;
};

/// @param size about how heavy the components are to start with.
[[nodiscard]] std::unique_ptr<LowRank> cp_components(std::vector<Matrix> factors, double size,
                                                     Random random);
[[nodiscard]] std::unique_ptr<LowRank> tucker_components(std::vector<Matrix> factors,
                                                         const TensorOperator& x,
                                                         const Context& context);

}  // namespace cubesvd
