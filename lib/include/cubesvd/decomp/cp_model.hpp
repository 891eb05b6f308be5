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

/// The same tensor in its standard form: unit columns, and weights that fall. The largest entry
/// of each column is positive, but in the first mode, which takes the sign that is left.
[[nodiscard]] CpModel normalized(CpModel model);

/// The same tensor with weights that fall.
[[nodiscard]] CpModel by_falling_weight(CpModel model);

/// As for a Tucker model.
[[nodiscard]] DenseTensor reconstruct(const CpModel& model, const Selection& selection,
                                      const Context& context = {});

}  // namespace cubesvd
