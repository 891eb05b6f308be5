#include <cmath>

#include "cubesvd/linalg/vector.hpp"
#include "decomp/completion/low_rank.hpp"
#include "decomp/forms/cell_design.hpp"
#include "decomp/forms/factors.hpp"

namespace cubesvd {
namespace {

// A CP model, kept as factors with unit columns and a weight for each component.
class CpComponents final : public LowRank {
 public:
  CpComponents(std::vector<Matrix> start, double size, Random random)
      : weights_(start[0].columns(), size), random_(random) {
    factors = std::move(start);
    for (Mode mode = 0; mode < factors.size(); ++mode) renormalize(mode, {});
    std::ranges::fill(weights_, size);
  }

  [[nodiscard]] std::unique_ptr<LowRank> clone() const override {
    return std::make_unique<CpComponents>(*this);
  }
  [[nodiscard]] CellDesign design(Mode mode) const override {
    return cell_design(weights_, factors, mode);
  }

  [[nodiscard]] Matrix penalty(Mode /*mode*/, Ridge ridge) const override {
    Matrix diagonal(weights_.size(), weights_.size());
    for (Count r = 0; r < weights_.size(); ++r)
      diagonal(r, r) = weights_[r] * weights_[r] * ridge.coefficient(weights_[r]);
    return diagonal;
  }

  void renormalize(Mode mode, const Context& /*context*/) override {
    constexpr double kLeastWeight = 1e-30;
    Matrix& factor = factors[mode];
    std::vector<double> lengths = column_norms(factor);
    for (Count r = 0; r < lengths.size(); ++r) {
      weights_[r] = std::max(weights_[r] * lengths[r], kLeastWeight);
      // ALS cannot revive a column that is zero, so it restarts from random values.
      if (lengths[r] < kLeastWeight) {
        for (Count i = 0; i < factor.rows(); ++i) factor(i, r) = 1 - random_.uniform();
      }
    }
    if (!lengths.empty() && std::ranges::min(lengths) < kLeastWeight)
      lengths = column_norms(factor);
    for (double& length : lengths) length = 1 / length;
    scale_columns(factor, lengths);
  }

  std::optional<double> fit_core(const TensorOperator& /*x*/, const CellMap& /*residual*/,
                                 Ridge /*ridge*/, const Context& /*context*/) override {
    return std::nullopt;
  }

  // A mode's offsets are a component that is constant along all other modes.
  [[nodiscard]] Decomposition to_decomposition(const Offsets& offsets, double unit, double norm,
                                               double fit,
                                               const Context& /*context*/) const override {
    const Count rank = weights_.size();
    std::vector<double> weights = weights_;
    weights.resize(rank + offsets.size(), 1.0);
    scale(weights, norm > 0 ? unit : 0);
    std::vector<Matrix> extended;
    for (Mode mode = 0; mode < factors.size(); ++mode) {
      Matrix& factor = extended.emplace_back(factors[mode].rows(), weights.size());
      for (Count i = 0; i < factor.rows(); ++i) {
        std::ranges::fill(factor.row(i), 1.0);
        std::ranges::copy(factors[mode].row(i), factor.row(i).begin());
        if (!offsets.empty()) factor(i, rank + mode) = offsets[mode][i];
      }
    }
    return {normalized({std::move(weights), std::move(extended)}), norm, fit};
  }

 private:
  std::vector<double> weights_;
  Random random_;
};

}  // namespace

std::unique_ptr<LowRank> cp_components(std::vector<Matrix> factors, double size, Random random) {
  return std::make_unique<CpComponents>(std::move(factors), size, random);
}

}  // namespace cubesvd
