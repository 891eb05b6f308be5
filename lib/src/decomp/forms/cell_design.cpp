#include "decomp/forms/cell_design.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "cubesvd/linalg/vector.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

// Contracts the core with one factor row after another. Cells come sorted, so the costly first
// products are cached until their indices change.
class TuckerDesign {
 public:
  TuckerDesign(const DenseTensor& core, std::span<const Matrix> factors, Mode mode)
      : factors_(factors) {
    std::vector<Mode> modes = other_modes(core.order(), mode);
    Count cells = core.values().size();
    constexpr Index kNothingCached = ~Index{0};
    for (const Mode other : modes) {
      cells /= core.shape()[other];
      steps_.push_back({other, kNothingCached, std::vector<double>(cells)});
    }
    modes.push_back(mode);
    core_ = std::make_shared<const DenseTensor>(permute_modes(core, modes));
  }

  void operator()(std::span<const Index> cell, std::span<double> design) {
    std::span<const double> rest = core_->values();
    bool is_cached = true;
    for (auto& [mode, index, product] : steps_) {
      is_cached = is_cached && index == cell[mode];
      if (!is_cached) {
        index = cell[mode];
        std::ranges::fill(product, 0.0);
        for (const double weight : factors_[mode].row(index)) {
          add_scaled(product, weight, rest);
          rest = rest.subspan(product.size());
        }
      }
      rest = product;
    }
    std::ranges::copy(rest, design.begin());
  }

 private:
  struct Step {
    Mode mode;
    Index index;
    std::vector<double> product;
  };

  std::span<const Matrix> factors_;
  std::shared_ptr<const DenseTensor> core_;
  std::vector<Step> steps_;
};

// The recursion makes the number of other modes a compile-time constant, so that each product stays
// in registers.
template <Mode Others = 1>
CellDesign cp_design(std::vector<double> weights, std::span<const Matrix> factors, Mode mode) {
  if constexpr (Others + 1 < kMaxOrder) {
    if (Others + 1 < factors.size())
      return cp_design<Others + 1>(std::move(weights), factors, mode);
  }
  std::array<Mode, Others> others{};
  std::copy_n(other_modes(Others + 1, mode).begin(), Others, others.begin());
  return [weights = std::move(weights), factors, others](std::span<const Index> cell,
                                                         std::span<double> design) {
    std::array<const double*, Others> rows{};
    for (Mode k = 0; k < Others; ++k) rows[k] = factors[others[k]].row(cell[others[k]]).data();
    const double* scales = weights.data();
    const auto write = [&](Count r) {
      double product = scales[r];
      for (Mode k = 0; k < Others; ++k) product *= rows[k][r];
      design[r] = product;
    };
    // For a few items, setting up a SIMD loop costs more than it saves.
    constexpr Count kFew = 4;
    if (design.size() <= kFew) {
#pragma GCC unroll 4
      for (Count r = 0; r < kFew; ++r) {
        if (r < design.size()) write(r);
      }
    } else {
#pragma omp simd
      for (Count r = 0; r < design.size(); ++r) write(r);
    }
  };
}

CellDesign design_of(const TuckerModel& model, Mode mode) {
  return cell_design(model.core(), model.factors(), mode);
}

CellDesign design_of(const CpModel& model, Mode mode) {
  return cell_design(model.weights(), model.factors(), mode);
}

}  // namespace

CellDesign cell_design(std::vector<double> weights, std::span<const Matrix> factors, Mode mode) {
  return cp_design(std::move(weights), factors, mode);
}

CellDesign cell_design(const DenseTensor& core, std::span<const Matrix> factors, Mode mode) {
  return TuckerDesign(core, factors, mode);
}

CellDesign cell_design(const Decomposition& model, Mode mode) {
  return model.visit([&](const auto& form) { return design_of(form, mode); });
}

CellMap value_plus_model(double value_weight, double model_weight, CellDesign design,
                         const Matrix& last_factor) {
  return [value_weight, model_weight, design = std::move(design), &last_factor,
          row = std::vector<double>(last_factor.columns())](std::span<const Index> cell,
                                                            double value) mutable {
    design(cell, row);
    return value_weight * value +
           model_weight * std::inner_product(row.begin(), row.end(),
                                             last_factor.row(cell.back()).begin(), 0.0);
  };
}

}  // namespace cubesvd
