#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "base/simd.hpp"
#include "tensor/entry_tree.hpp"
#include "tensor/row_lanes.hpp"
#include "tensor/shape.hpp"
#include "tensor/sparse_kernels.hpp"

namespace cubesvd {
namespace {

// One thread's share of an MTTKRP. For each entry, the factor rows of the other modes are
// multiplied elementwise, weighted, and added to the output row of the entry's slice. Looping over
// entries and not over fibers keeps the branches predictable.
class MttkrpPass {
 public:
  MttkrpPass(const EntryTree& tree, std::span<const Matrix> factors, Range range,
             EntryTree::Rows out)
      : range_(range),
        out_(out),
        others_(tree.order() - 1),
        values_(tree.values()),
        slices_(tree.indices(0).data()),
        own_rows_(factors[tree.modes()[0]].values().data()) {
    std::vector<Mode> levels = other_modes(tree.order(), 0);
    std::ranges::stable_sort(levels, std::greater{},
                             [&](Mode level) { return factors[tree.modes()[level]].rows(); });
    for (Mode other = 0; other < others_; ++other) {
      indices_[other] = tree.indices(levels[other]).data();
      rows_[other] = factors[tree.modes()[levels[other]]].values().data();
    }
  }

  /// The weight is the entry's value.
  void add_products() const {
    if (!fits_registers()) return with_widest_simd([&] { add_in_memory<false>(false); });
    const Count blocks = (out_.width + kWidestRow - 1) / kWidestRow;
    for (Count block = 0; block < blocks; ++block)
      add_in_registers<false>(piece(out_.width, block, blocks), false);
  }
  /// The weight is x / m: the entry's value over the model's. Returns Σ x ln m if
  /// `wants_likelihood`.
  [[nodiscard]] double add_ratios(bool wants_likelihood) const {
    if (fits_registers() && out_.width <= kWidestRow)
      return add_in_registers<true>({0, out_.width}, wants_likelihood);
    double likelihood = 0;
    with_widest_simd([&] { likelihood = add_in_memory<true>(wants_likelihood); });
    return likelihood;
  }

 private:
  static constexpr Count kLookAhead = 12;
  static constexpr Mode kMostOthers = 3;
  /// Added to the model's value, so that neither the division nor the logarithm sees 0.
  static constexpr double kLeastModelled = std::numeric_limits<double>::min();

  [[nodiscard]] bool fits_registers() const {
    return others_ <= kMostOthers && out_.width >= kLanes;
  }
  [[nodiscard]] const double* row(Mode other, Count entry) const {
    return rows_[other] + indices_[other][entry] * out_.width;
  }

  // The general kernel, for any order and rank.
  template <bool IsRatio>
  double add_in_memory(bool wants_likelihood) const {
    std::vector<double> product(out_.width);
    double likelihood = 0;
    for (Count entry = range_.begin; entry < range_.end; ++entry) {
      std::copy_n(row(0, entry), out_.width, product.begin());
      prefetch_row(row(0, std::min(entry + kLookAhead, range_.end - 1)), out_.width);
      for (Mode other = 1; other < others_; ++other)
        std::transform(product.begin(), product.end(), row(other, entry), product.begin(),
                       std::multiplies{});
      double weight = values_[entry];
      if constexpr (IsRatio) {
        const double modelled =
            kLeastModelled +
            short_dot(product, {own_rows_ + slices_[entry] * out_.width, out_.width});
        if (wants_likelihood) likelihood += weight * std::log(modelled);
        weight /= modelled;
      }
      double* sum = out_[slices_[entry]];
      for (Count r = 0; r < product.size(); ++r) sum[r] += weight * product[r];
    }
    return likelihood;
  }

  // Dispatches to the `add_slices` that is compiled for this number of other modes and of columns.
  template <bool IsRatio, Mode Others = 1>
  double add_in_registers(Range columns, bool wants_likelihood) const {
    double likelihood = 0;
    if (others_ == Others) {
      with_row_layout(columns.size(), [&](auto layout) {
        with_widest_simd([&] {
          likelihood = add_slices<IsRatio, Others>(*this, layout, columns.begin, wants_likelihood);
        });
      });
    } else if constexpr (Others < kMostOthers) {
      likelihood = add_in_registers<IsRatio, Others + 1>(columns, wants_likelihood);
    }
    return likelihood;
  }

  template <Mode Others, Count N>
  void multiply_rows(const RowLayout<N>& layout, Count entry, Count first_column,
                     typename RowLayout<N>::Row& product) const {
    layout.load(row(0, entry) + first_column, product);
#pragma GCC unroll 8
    for (Count k = 0; k < N; ++k) {
      for (Mode other = 1; other < Others; ++other) {
        Lanes factor;
        layout.load(row(other, entry) + first_column, k, factor);
        product[k] *= factor;
      }
    }
  }

  // A slice's sum stays in registers. `pass` is taken by value, so that the compiler knows that no
  // store aliases its members, and need not reload them.
  template <bool IsRatio, Mode Others, Count N>
  static double add_slices(const MttkrpPass pass, const RowLayout<N> layout, Count first_column,
                           bool wants_likelihood) {
    using Row = typename RowLayout<N>::Row;
    const Count end = pass.range_.end;
    double likelihood = 0;
    for (Count entry = pass.range_.begin; entry < end;) {
      const Index slice = pass.slices_[entry];
      Row sum{};
      Row own{};
      if constexpr (IsRatio) {
        layout.load(pass.own_rows_ + slice * pass.out_.width, own);
        // A row's last vector may repeat some values of the one before. With those lanes at 0, the
        // dot product with `own` counts each value once.
        layout.clear_overlap(own);
      }
      do {
        layout.prefetch(pass.row(0, std::min(entry + kLookAhead, end - 1)) + first_column);
        Row product;
        pass.multiply_rows<Others>(layout, entry, first_column, product);
        double weight = pass.values_[entry];
        if constexpr (IsRatio) {
          Lanes dot_lanes{};
#pragma GCC unroll 8
          for (Count k = 0; k < N; ++k) dot_lanes += product[k] * own[k];
          const double modelled =
              (dot_lanes[0] + dot_lanes[2]) + (dot_lanes[1] + dot_lanes[3]) + kLeastModelled;
          if (wants_likelihood) likelihood += weight * std::log(modelled);
          weight /= modelled;
        }
#pragma GCC unroll 8
        for (Count k = 0; k < N; ++k) sum[k] += weight * product[k];
        ++entry;
      } while (entry < end && pass.slices_[entry] == slice);
      layout.store(sum, pass.out_[slice] + first_column);
    }
    return likelihood;
  }

  Range range_;
  EntryTree::Rows out_;
  Mode others_;
  EntryTree::Values values_;
  const Index* slices_;
  const double* own_rows_;
  /// The entries' indices and the factor's values for each of the other modes, the longest mode
  /// first. Its rows are the likeliest to miss the cache, so they are the ones that are prefetched.
  std::array<const Index*, kMaxOrder> indices_{};
  std::array<const double*, kMaxOrder> rows_{};
};

class SparseCp final : public CpKernel {
 public:
  SparseCp(const SparseTensor& x, Context context) : x_(x), context_(std::move(context)) {
    const ThreadScope threads(context_);
    for (Mode mode = 0; mode < x.order(); ++mode) {
      trees_.emplace_back(x, with_mode_at(all_modes(x.order()), mode, 0), /*target=*/0,
                          part_count(x.size()));
      context_.check_stop();
    }
  }

  void mttkrp(Mode mode, std::span<const Matrix> factors, std::span<double> out) const override {
    require_mttkrp(x_.shape(), mode, factors, out.size());
    const ThreadScope threads(context_);
    const EntryTree& tree = trees_[mode];
    tree.sum_rows(out, [&](Range part, EntryTree::Rows rows) {
      MttkrpPass(tree, factors, part, rows).add_products();
    });
  }

  double ratio_mttkrp(Mode mode, std::span<const Matrix> factors, std::span<double> out,
                      bool wants_likelihood) const override {
    require_mttkrp(x_.shape(), mode, factors, out.size());
    const ThreadScope threads(context_);
    const EntryTree& tree = trees_[mode];
    std::vector likelihoods(tree.parts(), 0.0);
    tree.sum_rows(out, [&](Range part, EntryTree::Rows rows) {
      // `sum_rows` passes only the part's range, so look up the part's number.
      Count number = 0;
      while (tree.part(number).begin != part.begin) ++number;
      likelihoods[number] = MttkrpPass(tree, factors, part, rows).add_ratios(wants_likelihood);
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
