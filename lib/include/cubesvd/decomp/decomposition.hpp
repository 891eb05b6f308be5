#pragma once

#include <span>
#include <vector>

#include "cubesvd/decomp/tucker_model.hpp"
#include "cubesvd/tensor/sparse_tensor.hpp"

namespace cubesvd {

/// A fitted model, with the weight of each component and how well it fits.
class Decomposition {
 public:
  /// @param singular_values for each mode, one per factor column, largest first.
  /// @param norm ‖X‖
  /// @throws InvalidArgument unless each factor column has a singular value.
  Decomposition(TuckerModel model, std::vector<std::vector<double>> singular_values, double norm,
                double fit);

  [[nodiscard]] const TuckerModel& tucker() const { return model_; }
  [[nodiscard]] Mode order() const { return factors().size(); }
  [[nodiscard]] Shape shape() const;
  [[nodiscard]] Shape ranks() const;
  [[nodiscard]] std::span<const Matrix> factors() const { return model_.factors(); }
  [[nodiscard]] const Matrix& factor(Mode mode) const { return model_.factor(mode); }
  [[nodiscard]] const std::vector<std::vector<double>>& singular_values() const {
    return singular_values_;
  }
  [[nodiscard]] double norm() const { return norm_; }
  /// 1 - ‖X - model‖ / ‖X‖
  [[nodiscard]] double fit() const { return fit_; }

  /// The share of ‖X‖² that a component of `mode` holds.
  [[nodiscard]] double energy(Mode mode, Index component) const;
  /// The share of ‖X‖² that the components of `mode` hold together.
  [[nodiscard]] double energy(Mode mode) const;

  /// The vector d for which factor(mode) d is the model's fiber along `mode`, where each other
  /// mode m is at the factor row `rows[m]`. It makes no BLAS call.
  /// @throws InvalidArgument unless each of those rows is as long as its mode's rank.
  [[nodiscard]] std::vector<double> direction(Mode mode,
                                              std::span<const std::span<const double>> rows) const;

  /// The same, with further rows under each factor.
  [[nodiscard]] Decomposition with_factors(std::vector<Matrix> factors) const;

  bool operator==(const Decomposition&) const = default;

 private:
  TuckerModel model_;
  std::vector<std::vector<double>> singular_values_;
  double norm_;
  double fit_;
};

/// For a model whose core is the projection of X on orthonormal factors, which gives the fit.
[[nodiscard]] Decomposition as_projection(TuckerModel model,
                                          std::vector<std::vector<double>> singular_values,
                                          double norm);

/// The leading components of an HO-SVD, which are the HO-SVD at those ranks.
/// @throws InvalidArgument unless each rank is from 1 to the present one.
[[nodiscard]] Decomposition truncate(const Decomposition& hosvd, const Shape& ranks);

/// Adds a factor row for each index of `more` that is past the model's shape: the row that fits
/// its slice best, with all else fixed. An entry that is new in two modes says nothing of either.
/// @throws InvalidArgument if `more` is of another order, or smaller in some mode.
[[nodiscard]] Decomposition fold_in(const Decomposition& model, const SparseTensor& more,
                                    const Context& context = {});

}  // namespace cubesvd
