#include "cubesvd/decomp/cp.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/parallel.hpp"
#include "cubesvd/base/checked.hpp"
#include "cubesvd/base/random.hpp"
#include "cubesvd/base/stopwatch.hpp"
#include "cubesvd/linalg/lapack.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "decomp/completion/complete.hpp"
#include "decomp/forms/factors.hpp"
#include "decomp/methods/starts.hpp"
#include "decomp/methods/sweeps.hpp"
#include "decomp/objectives/normal_equations.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

// Scaled to a unit diagonal first, so that a small component is not taken for a singular one.
Matrix balanced_pseudo_inverse(Matrix a) {
  std::vector<double> scales(a.rows());
  for (Count r = 0; r < a.rows(); ++r) scales[r] = a(r, r) > 0 ? 1 / std::sqrt(a(r, r)) : 0;
  const auto balance = [&](Matrix matrix) {
    scale_columns(matrix, scales);
    for (Count r = 0; r < matrix.rows(); ++r) scale(matrix.row(r), scales[r]);
    return matrix;
  };
  return balance(symmetric_pseudo_inverse(balance(std::move(a))));
}

// Improves factors of X / ‖X‖, whose columns carry the weights until the end.
class CpSolver {
 public:
  CpSolver(const TensorOperator& x, Count rank, const CpOptions& options, const Context& context)
      : x_(x), options_(options), context_(context), scale_(scale_of(x)), random_(options.seed) {
    require_valid(options.stopping);
    if (rank == 0) throw InvalidArgument("a rank must be at least 1");
    if (std::ranges::min(x.shape()) == 0) throw InvalidArgument("a mode of the tensor is empty");
    const TensorMemory tensor = x.memory(Shape(x.order(), 1), context);
    const Count rows = std::accumulate(x.shape().begin(), x.shape().end(), Count{0});
    context.require_memory(
        tensor.stored + tensor.kernel + dense_bytes(4 * rows + (x.order() + 8) * rank, rank),
        fmt::format("CP at rank {}", rank), "lower the rank");
    kernel_ = x.cp_kernel(context);
    if (options.nonnegative) products_.resize(std::ranges::max(x.shape()) * rank);
  }

  // Columns that are zero, which the first sweep fills at random.
  [[nodiscard]] std::vector<Matrix> blank_start() const {
    std::vector<Matrix> factors;
    for (const Index size : x_.shape()) {
      const auto values = factors.emplace_back(Matrix::uninitialized(size, options_.rank)).values();
      parallel_for(values.size(), [values](Count k) { values[k] = 0; });
    }
    return factors;
  }

  Result<Decomposition> run(std::vector<Matrix> start, std::string_view title) {
    factors_ = std::move(start);
    if (options_.nonnegative) {
      for (Matrix& factor : factors_)
        std::ranges::transform(factor.values(), factor.values().begin(),
                               [](double value) { return std::abs(value); });
    }
    grams_ = column_grams(factors_);
    Report report = run_sweeps(
        x_, options_.stopping, title, [&] { return sweep(); }, context_);
    const Count rank = grams_[0].rows();
    return {{normalized({std::vector(rank, scale_), std::move(factors_)}), x_.norm(),
             report.fits.back()},
            std::move(report)};
  }

 private:
  double sweep() {
    revive_components();
    double lost = 0;
    for (Mode mode = 0; mode < x_.order(); ++mode) {
      context_.check_stop();
      lost = update(mode);
    }
    return x_.norm() == 0 ? 1 : fit_for_loss(lost);
  }

  // A component that is zero would stay so. Its new direction has no weight until mode 0 is fitted.
  void revive_components() {
    const Matrix sizes = product_of_others(grams_, x_.order());
    std::vector<Count> dead;
    for (Count r = 0; r < sizes.rows(); ++r) {
      if (!(sizes(r, r) > 1e-100)) dead.push_back(r);
    }
    if (dead.empty()) return;
    for (Mode mode = 0; mode < x_.order(); ++mode) {
      Matrix& factor = factors_[mode];
      const double height = mode == 0 ? 0 : std::sqrt(3 / static_cast<double>(factor.rows()));
      parallel_for(
          factor.rows(),
          [&](Count i) {
            Random own = random_.after(i * dead.size());
            for (const Count r : dead) factor(i, r) = height * own.uniform();
          },
          row_grain(factor));
      random_ = random_.after(factor.rows() * dead.size());
    }
    grams_ = column_grams(factors_);
  }

  // Fits one factor, and returns the squared error of the model.
  double update(Mode mode) {
    constexpr Count kBlockRows = 512;
    Matrix& factor = factors_[mode];
    const Count rank = factor.columns();
    // Only a descent needs the old factor.
    const std::span products =
        options_.nonnegative ? std::span(products_).first(factor.values().size()) : factor.values();
    kernel_->mttkrp(mode, factors_, products);
    const Matrix normal = product_of_others(grams_, mode);
    const Matrix inverse = options_.nonnegative ? Matrix{} : balanced_pseudo_inverse(normal);

    // A block of rows is solved and summed up while it is in the cache.
    const Count parts = part_count(factor.rows(), kBlockRows / 8);
    std::vector grams(parts, Matrix(rank, rank));
    std::vector overlaps(parts, 0.0);
    for_each_part(parts, [&](Count part) {
      Buffer<double> scaled(std::min(kBlockRows, factor.rows()) * rank);
      for (Range left = piece(factor.rows(), part, parts); left.begin < left.end;
           left.begin += kBlockRows) {
        const Count count = std::min(left.size(), kBlockRows);
        const auto sides = std::span(scaled).first(count * rank);
        const auto rows = factor.values().subspan(left.begin * rank, count * rank);
        std::ranges::transform(products.subspan(left.begin * rank, count * rank), sides.begin(),
                               [unit = 1 / scale_](double product) { return unit * product; });
        if (options_.nonnegative) {
          for (Count i = 0; i < count; ++i)
            descend_nonnegative(normal, sides.subspan(i * rank, rank), factor.row(left.begin + i));
        } else {
          multiply_into(rows, {sides.data(), count, rank}, inverse);
        }
        const MatrixView block(rows.data(), count, rank);
        multiply_into(grams[part].values(), transposed(block), block, 1);
        if (mode + 1 == x_.order()) overlaps[part] += dot(sides, rows);
      }
    });
    grams_[mode] = std::move(grams[0]);
    for (Count part = 1; part < parts; ++part)
      add_scaled(grams_[mode].values(), 1, grams[part].values());
    return 1 - 2 * std::accumulate(overlaps.begin(), overlaps.end(), 0.0) +
           dot(normal.values(), grams_[mode].values());
  }

  const TensorOperator& x_;
  const CpOptions& options_;
  const Context& context_;
  double scale_;
  Random random_;
  std::unique_ptr<CpKernel> kernel_;

  Buffer<double> products_;
  std::vector<Matrix> factors_;
  std::vector<Matrix> grams_;
};

DecomposeOptions as_completion(const CpOptions& options, Index rank) {
  return {.ranks = {rank},
          .seed = options.seed,
          .stopping = options.stopping,
          .nonnegative = options.nonnegative,
          .restarts = options.restarts};
}

}  // namespace

Result<Decomposition> cp(const TensorOperator& x, const CpOptions& options,
                         const Context& context) {
  if (x.is_partial()) return complete(x, Form::cp, as_completion(options, options.rank), context);
  const Stopwatch stopwatch;
  const ThreadScope threads(context);
  const int starts = options.restarts.value_or(x.entries() <= 100'000 ? 5 : 1);
  CpSolver solver(x, options.rank, options, context);
  Result<Decomposition> best = best_of_starts(starts, [&](int number) {
    return solver.run(solver.blank_start(), start_title("CP", number, starts));
  });
  best.report.seconds = stopwatch.seconds();
  return best;
}

Result<Decomposition> refine_cp(const TensorOperator& x, std::vector<Matrix> start,
                                const CpOptions& options, const Context& context) {
  const Stopwatch stopwatch;
  const ThreadScope threads(context);
  const Count rank = common_rank(x.shape(), start);
  if (x.is_partial())
    return complete(x, Form::cp, as_completion(options, narrow<Index>(rank)), context,
                    std::move(start));
  Result<Decomposition> result = CpSolver(x, rank, options, context).run(std::move(start), "CP");
  result.report.seconds = stopwatch.seconds();
  return result;
}

}  // namespace cubesvd
