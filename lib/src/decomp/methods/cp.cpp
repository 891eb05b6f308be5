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

// Equilibrates the matrix to a unit diagonal first, so that a small component is not mistaken for a
// singularity.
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

// CP-ALS on X / ‖X‖. The factors' columns carry the weights until the model is normalised at the
// end.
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

  // Factors of zeros. The first sweep fills them at random, through `revive_components`.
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
    double squared_error = 0;
    for (Mode mode = 0; mode < x_.order(); ++mode) {
      context_.check_stop();
      squared_error = update(mode);
    }
    return x_.norm() == 0 ? 1 : fit_for_loss(squared_error);
  }

  // ALS cannot revive a component that is zero, so such a component gets random columns of about
  // unit length. Its column in mode 0 stays zero, so that the model is unchanged until mode 0 is
  // fitted.
  void revive_components() {
    constexpr double kLeastSquaredNorm = 1e-100;
    const Matrix sizes = product_of_others(grams_, x_.order());
    std::vector<Count> dead;
    for (Count r = 0; r < sizes.rows(); ++r) {
      if (!(sizes(r, r) > kLeastSquaredNorm)) dead.push_back(r);
    }
    if (dead.empty()) return;
    for (Mode mode = 0; mode < x_.order(); ++mode) {
      Matrix& factor = factors_[mode];
      const double upper_bound = mode == 0 ? 0 : std::sqrt(3 / static_cast<double>(factor.rows()));
      parallel_for(
          factor.rows(),
          [&](Count i) {
            Random own = random_.after(i * dead.size());
            for (const Count r : dead) factor(i, r) = upper_bound * own.uniform();
          },
          row_grain(factor));
      random_ = random_.after(factor.rows() * dead.size());
    }
    grams_ = column_grams(factors_);
  }

  // Fits one factor. For the last mode, the result is the model's squared error as a share of ‖X‖².
  double update(Mode mode) {
    constexpr Count kBlockRows = 512;
    Matrix& factor = factors_[mode];
    const Count rank = factor.columns();
    // Only coordinate descent needs the old factor, so otherwise the MTTKRP overwrites it.
    const std::span products =
        options_.nonnegative ? std::span(products_).first(factor.values().size()) : factor.values();
    kernel_->mttkrp(mode, factors_, products);
    const Matrix normal = product_of_others(grams_, mode);
    const Matrix inverse = options_.nonnegative ? Matrix{} : balanced_pseudo_inverse(normal);

    // Each block of rows is solved, and added to the Gram matrix, while it is in the cache.
    const Count parts = part_count(factor.rows(), kBlockRows / 8);
    std::vector grams(parts, Matrix(rank, rank));
    std::vector inner_products(parts, 0.0);
    for_each_part(parts, [&](Count part) {
      Buffer<double> scaled(std::min(kBlockRows, factor.rows()) * rank);
      for (Range remaining = piece(factor.rows(), part, parts); remaining.begin < remaining.end;
           remaining.begin += kBlockRows) {
        const Count count = std::min(remaining.size(), kBlockRows);
        const auto right_sides = std::span(scaled).first(count * rank);
        const auto rows = factor.values().subspan(remaining.begin * rank, count * rank);
        std::ranges::transform(products.subspan(remaining.begin * rank, count * rank),
                               right_sides.begin(),
                               [unit = 1 / scale_](double product) { return unit * product; });
        if (options_.nonnegative) {
          for (Count i = 0; i < count; ++i)
            descend_nonnegative(normal, right_sides.subspan(i * rank, rank),
                                factor.row(remaining.begin + i));
        } else {
          multiply_into(rows, {right_sides.data(), count, rank}, inverse);
        }
        const MatrixView block(rows.data(), count, rank);
        multiply_into(grams[part].values(), transposed(block), block, 1);
        if (mode + 1 == x_.order()) inner_products[part] += dot(right_sides, rows);
      }
    });
    grams_[mode] = std::move(grams[0]);
    for (Count part = 1; part < parts; ++part)
      add_scaled(grams_[mode].values(), 1, grams[part].values());
    // ‖X - model‖² = ‖X‖² - 2 <X, model> + ‖model‖², with ‖X‖ = 1.
    return 1 - 2 * std::accumulate(inner_products.begin(), inner_products.end(), 0.0) +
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
  constexpr Count kMostEntriesForRestarts = 100'000;
  const int starts = options.restarts.value_or(x.entries() <= kMostEntriesForRestarts ? 5 : 1);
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
