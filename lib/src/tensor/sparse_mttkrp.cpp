#include <algorithm>
#include <array>

#include "base/simd.hpp"
#include "tensor/entry_tree.hpp"
#include "tensor/shape.hpp"
#include "tensor/sparse_kernels.hpp"

namespace cubesvd {
namespace {

// Adds, for each entry, its value times the product of its rows in the `Others` other modes.
// Going by entries and not by fibers keeps every branch predictable.
template <Mode Others>
void add_entries(const EntryTree& tree, std::span<const Matrix> factors, Range range,
                 EntryTree::Rows out) {
  constexpr Count kLookAhead = 12;
  std::array<const Index*, Others> indices{};
  std::array<const double*, Others> rows{};
  for (Mode other = 0; other < Others; ++other) {
    indices[other] = tree.indices(other + 1).data();
    rows[other] = factors[tree.modes()[other + 1]].values().data();
  }
  const Index* slices = tree.indices(0).data();
  const EntryTree::Values values = tree.values();
  const Count width = out.width;
  for (Count entry = range.begin; entry < range.end; ++entry) {
    const Count ahead = std::min(entry + kLookAhead, range.end - 1);
    std::array<const double*, Others> mine{};
    for (Mode other = 0; other < Others; ++other) {
      prefetch_row(rows[other] + indices[other][ahead] * width, width);
      mine[other] = rows[other] + indices[other][entry] * width;
    }
    double* sum = out[slices[entry]];
    const double value = values[entry];
#pragma omp simd
    for (Count r = 0; r < width; ++r) {
      double product = value;
#pragma GCC unroll 12
      for (Mode other = 0; other < Others; ++other) product *= mine[other][r];
      sum[r] += product;
    }
  }
}

template <Mode Others = 1>
void add_part(const EntryTree& tree, std::span<const Matrix> factors, Range range,
              EntryTree::Rows out) {
  if (tree.order() == Others + 1)
    return with_widest_simd([&] { add_entries<Others>(tree, factors, range, out); });
  if constexpr (Others + 1 < kMaxOrder) add_part<Others + 1>(tree, factors, range, out);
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
    tree.sum_rows(out,
                  [&](Range part, EntryTree::Rows rows) { add_part(tree, factors, part, rows); });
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
