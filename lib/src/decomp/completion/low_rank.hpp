#pragma once

#include "cubesvd/base/random.hpp"
#include "cubesvd/decomp/decompose.hpp"

namespace cubesvd {

/// The nuclear-norm penalty: each singular value or CP weight s costs 2 `weight` s. Iteratively
/// reweighted least squares minimises it as a ridge penalty on s², whose coefficient is then
/// `weight` / (s + `epsilon`). Epsilon caps that coefficient, so that a small component survives
/// until it has found its direction.
struct Ridge {
  double weight = 0;
  double epsilon = 0;

  [[nodiscard]] double coefficient(double size) const {
    return weight > 0 ? weight / (size + epsilon) : 0;
  }
};

/// Bias terms, indexed by mode and label. The model adds to a cell the offsets of its labels.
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
  /// Restores unit columns (CP) or orthonormal columns (Tucker) after this mode's factor was
  /// fitted.
  virtual void renormalize(Mode mode, const Context& context) = 0;
  /// Fits the Tucker core. `residual` maps an entry to its value less the offsets. Returns the new
  /// squared error, or nothing if the factor updates have left no core to fit.
  virtual std::optional<double> fit_core(const TensorOperator& x, const CellMap& residual,
                                         Ridge ridge, const Context& context) = 0;
  /// The model times `scale`, with any offsets as further components.
  [[nodiscard]] virtual Decomposition to_decomposition(const Offsets& offsets, double scale,
                                                       double norm, double fit,
                                                       const Context& context) const = 0;

  std::vector<Matrix> factors;
};

/// @param size the weight that each component starts with.
[[nodiscard]] std::unique_ptr<LowRank> cp_components(std::vector<Matrix> factors, double size,
                                                     Random random);
[[nodiscard]] std::unique_ptr<LowRank> tucker_components(std::vector<Matrix> factors,
                                                         const TensorOperator& x,
                                                         const Context& context);

}  // namespace cubesvd
