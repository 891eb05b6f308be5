#pragma once

#include <span>
#include <variant>
#include <vector>

#include "cubesvd/decomp/cp_model.hpp"
#include "cubesvd/decomp/tucker_model.hpp"
#include "cubesvd/tensor/sparse_tensor.hpp"

namespace cubesvd {

/// A fitted Tucker or CP model, with the weight of each component and how well it fits.
class Decomposition {
 public:
  /// @param singular_values for each mode, one per factor column, largest first.
  /// @param norm ‖X‖
  /// @throws InvalidArgument unless each factor column has a singular value.
  Decomposition(TuckerModel model, std::vector<std::vector<double>> singular_values, double norm,
                double fit);

  Decomposition(CpModel model, double norm, double fit);

  [[nodiscard]] bool is_cp() const { return std::holds_alternative<CpModel>(model_); }
  /// Each throws InvalidArgument if the model is of the other kind.
  [[nodiscard]] const TuckerModel& tucker() const;
  [[nodiscard]] const CpModel& cp() const;
  [[nodiscard]] Mode order() const { return factors().size(); }
  [[nodiscard]] Shape shape() const;
  [[nodiscard]] Shape ranks() const;
  [[nodiscard]] std::span<const Matrix> factors() const;
  /// @throws InvalidArgument if there is no such mode.
  [[nodiscard]] const Matrix& factor(Mode mode) const;
  /// Of a CP model, each mode has the weights.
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
  std::variant<TuckerModel, CpModel> model_;
  std::vector<std::vector<double>> singular_values_;
  double norm_;
  double fit_;
};

/// A part of the approximation, as for either kind of model.
[[nodiscard]] DenseTensor reconstruct(const Decomposition& model, const Selection& selection,
                                      const Context& context = {});

/// The matrix S for which u S uᵀ ‖X‖² is the squared norm of the model's slice with factor row u.
/// Tucker factors are taken to be orthonormal.
[[nodiscard]] Matrix slice_gram(const Decomposition& model, Mode mode);

/// For a model whose core is the projection of X on orthonormal factors, which gives the fit.
[[nodiscard]] Decomposition as_projection(TuckerModel model,
                                          std::vector<std::vector<double>> singular_values,
                                          double norm);

/// The leading components of an HO-SVD, which are the HO-SVD at those ranks.
/// @throws InvalidArgument unless each rank is from 1 to the present one.
[[nodiscard]] Decomposition truncate(const Decomposition& hosvd, const Shape& ranks);

/// How the model was fitted, which new rows follow.
struct FoldInOptions {
  bool is_partial = false;
  bool nonnegative = false;
};

/// Adds a factor row for each index of `more` that is past the model's shape: the row that fits
/// its slice best, with all else fixed. An entry that is new in two modes says nothing of either.
/// @throws InvalidArgument if `more` is of another order, or smaller in some mode.
[[nodiscard]] Decomposition fold_in(const Decomposition& model, const SparseTensor& more,
                                    const FoldInOptions& options = {}, const Context& context = {});

}  // namespace cubesvd
