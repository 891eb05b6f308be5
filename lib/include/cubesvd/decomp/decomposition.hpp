#pragma once

#include <array>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "cubesvd/decomp/cp_model.hpp"
#include "cubesvd/decomp/tucker_model.hpp"
#include "cubesvd/tensor/sparse_tensor.hpp"

namespace cubesvd {

/// How factors make up a tensor, whatever they were fitted to.
enum class Form { tucker, cp };

inline constexpr std::array<std::string_view, 2> kFormNames{"tucker", "cp"};

/// What a form calls its parts, in files and reports.
struct FormTerms {
  /// The name of `Decomposition::core_values`.
  std::string_view core;
  /// The name of one of `Decomposition::singular_values`.
  std::string_view value;
};

/// A fitted Tucker or CP model, with the weight of each component and how well it fits.
class Decomposition {
 public:
  /// @param singular_values for each mode, one per factor column, largest first.
  /// @param norm ‖X‖
  /// @throws InvalidArgument unless each factor column has a singular value.
  Decomposition(TuckerModel model, std::vector<std::vector<double>> singular_values, double norm,
                double fit);

  Decomposition(CpModel model, double norm, double fit);

  [[nodiscard]] Form form() const { return static_cast<Form>(model_.index()); }
  [[nodiscard]] FormTerms terms() const;

  /// Calls `visitor` with the TuckerModel or the CpModel.
  template <class Visitor>
  decltype(auto) visit(Visitor&& visitor) const {
    return std::visit(std::forward<Visitor>(visitor), model_);
  }

  /// Whether column j of every factor belongs to the same component, as in CP and a matrix's SVD.
  [[nodiscard]] bool has_joint_components() const { return form() == Form::cp || order() == 2; }

  /// The shape of the core. For a CP model the core is the vector of weights.
  [[nodiscard]] Shape core_shape() const {
    return form() == Form::cp ? Shape{ranks()[0]} : ranks();
  }
  [[nodiscard]] std::span<const double> core_values() const;

  /// Each throws InvalidArgument if the model is of the other kind.
  [[nodiscard]] const TuckerModel& tucker() const;
  [[nodiscard]] const CpModel& cp() const;
  [[nodiscard]] Mode order() const { return factors().size(); }
  [[nodiscard]] Shape shape() const;
  [[nodiscard]] Shape ranks() const;
  [[nodiscard]] std::span<const Matrix> factors() const;
  /// @throws InvalidArgument if there is no such mode.
  [[nodiscard]] const Matrix& factor(Mode mode) const;
  /// For a CP model, each mode's list holds the weights.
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

  /// A copy of the model with other factors, which may have further rows.
  [[nodiscard]] Decomposition with_factors(std::vector<Matrix> factors) const;

  bool operator==(const Decomposition&) const = default;

 private:
  template <class Model>
  Decomposition(Model model, const Decomposition& like)
      : model_(std::move(model)),
        singular_values_(like.singular_values_),
        norm_(like.norm_),
        fit_(like.fit_) {}

  /// In the order of `Form`.
  std::variant<TuckerModel, CpModel> model_;
  std::vector<std::vector<double>> singular_values_;
  double norm_;
  double fit_;
};

/// A part of the approximation. See `reconstruct` for a TuckerModel.
[[nodiscard]] DenseTensor reconstruct(const Decomposition& model, const Selection& selection,
                                      const Context& context = {});

/// The approximation in each of `cells`, whose own values are not read.
/// @throws InvalidArgument if one is outside the model.
[[nodiscard]] std::vector<double> values_at(const Decomposition& model, const Entries& cells);

/// The matrix S for which u S uᵀ ‖X‖² is the squared norm of the model's slice with factor row u.
[[nodiscard]] Matrix slice_gram(const Decomposition& model, Mode mode);

/// Wraps a model whose core is the projection of X on orthonormal factors. The fit then follows
/// from the norms of the core and of X.
[[nodiscard]] Decomposition as_projection(TuckerModel model,
                                          std::vector<std::vector<double>> singular_values,
                                          double norm);

/// The leading components of an HO-SVD, which are the HO-SVD at those ranks.
/// @throws InvalidArgument unless each rank is from 1 to the present one.
[[nodiscard]] Decomposition truncate(const Decomposition& hosvd, const Shape& ranks);

}  // namespace cubesvd
