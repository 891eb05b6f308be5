#pragma once

#include "cubesvd/decomp/tucker_model.hpp"

namespace cubesvd {

/// The tensor Σ weightᵣ aᵣ ∘ bᵣ ∘ …, where aᵣ is column r of the first factor.
class CpModel {
 public:
  /// @throws InvalidArgument unless there are 2 to 12 factors, each with a column per weight.
  CpModel(std::vector<double> weights, std::vector<Matrix> factors);

  [[nodiscard]] Count rank() const { return weights_.size(); }
  [[nodiscard]] const std::vector<double>& weights() const { return weights_; }
  [[nodiscard]] std::span<const Matrix> factors() const { return factors_; }

  [[nodiscard]] std::vector<Matrix> release_factors() && { return std::move(factors_); }

  bool operator==(const CpModel&) const = default;

 private:
  std::vector<double> weights_;
  std::vector<Matrix> factors_;
};

/// The same tensor in its standard form: unit columns, and weights in descending order. The largest
/// entry of each column is positive, except in the first mode, which takes the remaining sign.
[[nodiscard]] CpModel normalized(CpModel model);

/// The same tensor with its components in descending order of weight.
[[nodiscard]] CpModel by_falling_weight(CpModel model);

/// A part of the approximation. See `reconstruct` for a TuckerModel.
[[nodiscard]] DenseTensor reconstruct(const CpModel& model, const Selection& selection,
                                      const Context& context = {});

}  // namespace cubesvd
