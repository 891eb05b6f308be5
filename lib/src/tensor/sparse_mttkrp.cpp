#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "base/simd.hpp"
#include "tensor/entry_tree.hpp"
#include "tensor/shape.hpp"
#include "tensor/sparse_kernels.hpp"

namespace cubesvd {
namespace {

// Adds, for each entry, a weight times the product of its rows in the `Others` other modes.
// Going by entries and not by fibers keeps every branch predictable.
template <Mode Others, bool IsRatio>
double add_entries(const EntryTree& tree, std::span<const Matrix> factors, Range range,
                   EntryTree::Rows out, bool wants_likelihood) {
  constexpr Count kLookAhead = 12;
  std::array<const Index*, Others> indices{};
  std::array<const double*, Others> rows{};
  for (Mode other = 0; other < Others; ++other) {
    indices[other] = tree.indices(other + 1).data();
    rows[other] = factors[tree.modes()[other + 1]].values().data();
  }
  const Index* slices = tree.indices(0).data();
  const double* own_rows = factors[tree.modes()[0]].values().data();
  const EntryTree::Values values = tree.values();
  const Count width = out.width;
  double likelihood = 0;
  for (Count entry = range.begin; entry < range.end; ++entry) {
    const Count ahead = std::min(entry + kLookAhead, range.end - 1);
    std::array<const double*, Others> mine{};
    for (Mode other = 0; other < Others; ++other) {
      prefetch_row(rows[other] + indices[other][ahead] * width, width);
      mine[other] = rows[other] + indices[other][entry] * width;
    }
    double weight = values[entry];
    if constexpr (IsRatio) {
      const double* own = own_rows + slices[entry] * width;
      double modelled = std::numeric_limits<double>::min();
#pragma omp simd reduction(+ : modelled)
      for (Count r = 0; r < width; ++r) {
        double product = own[r];
        for (Mode other = 0; other < Others; ++other) product *= mine[other][r];
        modelled += product;
      }
      if (wants_likelihood) likelihood += weight * std::log(modelled);
      weight /= modelled;
    }
    double* sum = out[slices[entry]];
#pragma omp simd
    for (Count r = 0; r < width; ++r) {
      double product = weight;
      for (Mode other = 0; other < Others; ++other) product *= mine[other][r];
      sum[r] += product;
    }
  }
  return likelihood;
}

template <bool IsRatio, Mode Others = 1>
double add_part(const EntryTree& tree, std::span<const Matrix> factors, Range range,
                EntryTree::Rows out, bool wants_likelihood = false) {
  double likelihood = 0;
  if (tree.order() == Others + 1) {
    with_widest_simd([&] {
      likelihood = add_entries<Others, IsRatio>(tree, factors, range, out, wants_likelihood);
    });
  } else if constexpr (Others + 1 < kMaxOrder) {
    likelihood = add_part<IsRatio, Others + 1>(tree, factors, range, out, wants_likelihood);
  }
  return likelihood;
}

class SparseCp final : public CpKernel {
 public:
  SparseCp(const SparseTensor& x, Context context) : x_(x), context_(std::move(context)) {
    const ThreadScope threads(context_);
    for (Mode mode = 0; mode < x.order(); ++mode) {
      trees_.emplace_back(x, with_mode_at(all_modes(x.order()), mode, 0), 0, part_count(x.size()));
      context_.check_stop();
    }
  }

  void mttkrp(Mode mode, std::span<const Matrix> factors, std::span<double> out) const override {
    require_mttkrp(x_.shape(), mode, factors, out.size());
    const ThreadScope threads(context_);
    const EntryTree& tree = trees_[mode];
    tree.sum_rows(
        out, [&](Range part, EntryTree::Rows rows) { add_part<false>(tree, factors, part, rows); });
  }

  double ratio_mttkrp(Mode mode, std::span<const Matrix> factors, std::span<double> out,
                      bool wants_likelihood) const override {
    require_mttkrp(x_.shape(), mode, factors, out.size());
    const ThreadScope threads(context_);
    const EntryTree& tree = trees_[mode];
    std::vector likelihoods(tree.parts(), 0.0);
    tree.sum_rows(out, [&](Range part, EntryTree::Rows rows) {
      Count number = 0;
      while (tree.part(number).begin != part.begin) ++number;
      likelihoods[number] = add_part<true>(tree, factors, part, rows, wants_likelihood);
    });
    return std::accumulate(likelihoods.begin(), likelihoods.end(), 0.0);
  }

 private:
  const SparseTensor& x_;
  Context context_;
  std::vector<EntryTree> trees_;
};

}  // namespace

std::unique_ptr<CpKernel> sparse_cp_kernel(const SparseTensor& x, const Context& context) {
  return std::make_unique<SparseCp>(x, context);
}

}  // namespace cubesvd
