#include "cubesvd/decomp/hosvd.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <thread>

#include "base/parallel.hpp"
#include "cubesvd/base/checked.hpp"
#include "cubesvd/base/stopwatch.hpp"
#include "cubesvd/linalg/blas.hpp"
#include "cubesvd/tensor/unfolding.hpp"
#include "decomp/forms/factors.hpp"
#include "decomp/methods/hosvd_start.hpp"
#include "decomp/methods/rank_plan.hpp"
#include "decomp/methods/sweeps.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

// Wraps a Gram operator to report progress every few products. It reports only on the thread that
// created it.
class ReportingGram final : public GramOperator {
 public:
  ReportingGram(std::unique_ptr<GramOperator> gram, std::function<void()> report)
      : gram_(std::move(gram)), report_(std::move(report)) {}

  [[nodiscard]] GramProperties properties() const override { return gram_->properties(); }
  [[nodiscard]] Matrix matrix() const override { return gram_->matrix(); }
  void apply(std::span<const double> x, std::span<double> y) override {
    constexpr Count kCallsPerReport = 16;
    ++calls_;
    if (calls_ % kCallsPerReport == 0 && std::this_thread::get_id() == creator_) report_();
    gram_->apply(x, y);
  }

 private:
  std::unique_ptr<GramOperator> gram_;
  std::function<void()> report_;
  std::thread::id creator_ = std::this_thread::get_id();
  Count calls_ = 0;
};

// Finds the leading vectors of the modes, within the memory budget.
class ModeSolver {
 public:
  ModeSolver(const TensorOperator& x, const HosvdOptions& options, const Context& context)
      : x_(x),
        options_(options),
        plan_(plan_ranks(x.shape(), options)),
        context_(context),
        ranks_(plan_.energy ? Shape(x.order(), 1) : plan_.ranks) {
    // This throws if the norm is not finite.
    std::ignore = scale_of(x);
    require_memory();
  }

  LeadingVectors solve(Mode mode, bool is_rough = false) {
    report_progress(fmt::format("mode {} of {}", mode + 1, x_.order()));
    const auto on_rank = [&](Index rank) {
      ranks_[mode] = rank;
      if (x_.order() == 2) ranks_[1 - mode] = rank;
      require_memory();
    };
    LeadingVectors leading = leading_left_vectors(
        *x_.gram(mode, context_),
        {plan_.ranks[mode], plan_.energy, options_.solver, options_.seed, on_rank, is_rough},
        context_);
    record(mode, leading);
    return leading;
  }

  std::vector<LeadingVectors> solve_all(bool is_rough = false) {
    std::vector<LeadingVectors> all(x_.order());
    constexpr double kMostBytes = 0x1p30;
    // The eigensolver has serial steps, so solving the modes concurrently keeps more threads busy.
    // That holds all Lanczos bases at once, so it is done only if they take little memory.
    if (!x_.has_independent_grams() || part_count(x_.entries()) == 1 ||
        concurrent_memory() > kMostBytes) {
      for (Mode mode = 0; mode < x_.order(); ++mode) all[mode] = solve(mode, is_rough);
      return all;
    }
    // The longest mode takes the longest, so it starts first.
    std::vector<Mode> modes = all_modes(x_.order());
    std::ranges::stable_sort(modes, std::greater{}, [&](Mode mode) { return x_.shape()[mode]; });
    const bool has_room = concurrent_memory() <= static_cast<double>(context_.memory_budget()) / 2;
    const Count at_once = has_room ? modes.size() : 1;
    for (Count first = 0; first < modes.size(); first += at_once)
      solve_concurrently(std::span(modes).subspan(first, at_once), is_rough, all);
    for (Mode mode = 0; mode < x_.order(); ++mode) record(mode, all[mode]);
    return all;
  }

  void report_progress(std::string_view stage) const {
    context_.checkpoint(stage, static_cast<double>(solved_) / static_cast<double>(x_.order() + 1));
  }

  [[nodiscard]] Report report() const {
    Report report{.iterations = 1,
                  .operator_calls = calls_,
                  .seconds = stopwatch_.seconds(),
                  .notices = plan_.notices};
    if (plan_.default_cap && plan_.energy) {
      report.notices.push_back(
          fmt::format("chose rank {} for energy {}, with at most {} a mode; set `rank` or `energy` "
                      "to change it",
                      fmt::join(ranks_, ","), *plan_.energy, *plan_.default_cap));
    }
    return report;
  }

 private:
  void solve_concurrently(std::span<const Mode> modes, bool is_rough,
                          std::vector<LeadingVectors>& all) const {
    constexpr double kProgress = 0.1;
    context_.checkpoint("unfolding", kProgress);
    std::vector<std::unique_ptr<GramOperator>> grams;
    for (const Mode mode : modes)
      grams.push_back(std::make_unique<ReportingGram>(
          x_.gram(mode, context_), [&] { context_.checkpoint("singular vectors", kProgress); }));
    context_.checkpoint("singular vectors", kProgress);
    // LAPACK is single-threaded inside a parallel region. A lone mode runs in such a region too, so
    // that the result has the same bits whatever the memory budget.
    for_each_part(std::max<Count>(modes.size(), 2), [&](Count part) {
      if (part >= modes.size()) return;
      const Mode mode = modes[part];
      const auto gram = std::move(grams[part]);
      all[mode] = leading_left_vectors(
          *gram, {plan_.ranks[mode], plan_.energy, options_.solver, options_.seed, {}, is_rough},
          context_);
    });
  }

  [[nodiscard]] double concurrent_memory() const {
    const TensorMemory tensor = x_.memory(plan_.ranks, context_);
    double bytes = tensor.stored + tensor.projection;
    for (Mode mode = 0; mode < x_.order(); ++mode)
      bytes += tensor.gram +
               leading_vectors_memory(x_.shape()[mode], plan_.ranks[mode], options_.solver);
    return bytes;
  }

  void record(Mode mode, const LeadingVectors& leading) {
    ranks_[mode] = static_cast<Index>(leading.singular_values.size());
    if (x_.order() == 2) ranks_[1 - mode] = ranks_[mode];
    calls_ += leading.operator_calls;
    ++solved_;
  }

  void require_memory() const {
    context_.require_memory(hosvd_memory(x_, ranks_, options_.solver, context_),
                            fmt::format("HO-SVD at rank {}", fmt::join(ranks_, ",")),
                            fmt::format("lower the {}{}", options_.energy ? "energy" : "rank",
                                        context_.thread_count() > 8 ? " or `threads`" : ""));
  }

  const TensorOperator& x_;
  const HosvdOptions& options_;
  RankPlan plan_;
  Stopwatch stopwatch_;
  const Context& context_;
  Shape ranks_;
  Count calls_ = 0;
  Mode solved_ = 0;
};

Decomposition decompose_tensor(const TensorOperator& x, ModeSolver& solver,
                               const Context& context) {
  std::vector<Matrix> factors;
  std::vector<std::vector<double>> singular_values;
  for (LeadingVectors& leading : solver.solve_all()) {
    fix_signs(leading.vectors);
    factors.push_back(std::move(leading.vectors));
    singular_values.push_back(std::move(leading.singular_values));
  }
  solver.report_progress("core");
  DenseTensor core = x.project(factors, context);
  return as_projection({std::move(core), std::move(factors)}, std::move(singular_values), x.norm());
}

// Solving for U and V separately would mismatch the vectors of a repeated singular value. So only
// the shorter side U is solved for. The SVD of AᵀU then gives the other side, and the rotation of U
// that matches it.
Decomposition decompose_matrix(const TensorOperator& x, ModeSolver& solver,
                               const Context& context) {
  const Mode shorter = x.shape()[0] <= x.shape()[1] ? 0 : 1;
  const Mode longer = 1 - shorter;
  const LeadingVectors leading = solver.solve(shorter);
  solver.report_progress("core");
  Svd svd = thin_svd(unfold(x.project_mode(shorter, leading.vectors, context), longer));
  std::vector<Matrix> factors(2);
  factors[shorter] = multiply(leading.vectors, svd.v);
  factors[longer] = std::move(svd.u);

  const std::vector<double> left_signs = fix_signs(factors[0]);
  const std::vector<double> right_signs = fix_signs(factors[1]);
  const auto rank = static_cast<Index>(svd.values.size());
  DenseTensor core({rank, rank});
  for (Index i = 0; i < rank; ++i) {
    if (leading.singular_values[i] == 0) svd.values[i] = 0;
    core.at(Shape{i, i}) = left_signs[i] * right_signs[i] * svd.values[i];
  }
  return as_projection({std::move(core), std::move(factors)}, {svd.values, svd.values}, x.norm());
}

}  // namespace

Result<Decomposition> hosvd(const TensorOperator& x, const HosvdOptions& options,
                            const Context& context) {
  if (x.is_partial())
    throw InvalidArgument(
        "HO-SVD cannot ignore missing cells; use `method=hooi` or `method=cp`, or `missing=zero`");
  const ThreadScope threads(context);
  ModeSolver solver(x, options, context);
  Decomposition result =
      x.order() == 2 ? decompose_matrix(x, solver, context) : decompose_tensor(x, solver, context);
  context.checkpoint("done", 1);
  return {std::move(result), solver.report()};
}

Result<std::vector<Matrix>> hosvd_start(const TensorOperator& x, const HosvdOptions& options,
                                        const Context& context) {
  const ThreadScope threads(context);
  ModeSolver solver(x, options, context);
  std::vector<Matrix> factors;
  if (x.order() == 2) {
    const Decomposition svd = decompose_matrix(x, solver, context);
    factors.assign(svd.factors().begin(), svd.factors().end());
  } else {
    // On large data a rough solve is enough: the first sweep moves the factors by far more than the
    // error of that solve.
    constexpr Count kMostEntriesForExactStart = 100'000;
    const bool is_rough = !options.ranks.empty() && x.entries() > kMostEntriesForExactStart;
    for (LeadingVectors& leading : solver.solve_all(is_rough))
      factors.push_back(std::move(leading.vectors));
  }
  return {std::move(factors), solver.report()};
}

double hosvd_memory(const TensorOperator& x, const Shape& ranks, Solver solver,
                    const Context& context) {
  if (ranks.size() != x.order()) throw InvalidArgument("each mode needs one rank");
  const Shape& shape = x.shape();
  const TensorMemory tensor = x.memory(ranks, context);
  if (x.order() == 2) {
    const auto [shorter, longer] = std::minmax(shape[0], shape[1]);
    return tensor.stored + std::max(tensor.gram + leading_vectors_memory(shorter, ranks[0], solver),
                                    3 * dense_bytes(Count{shorter} + longer, ranks[0]));
  }
  double factors = 0;
  double peak = 0;
  for (Mode mode = 0; mode < x.order(); ++mode) {
    const double solving = tensor.gram + leading_vectors_memory(shape[mode], ranks[mode], solver);
    peak = std::max(peak, factors + solving);
    factors += dense_bytes(shape[mode], ranks[mode]);
  }
  return tensor.stored + std::max(peak, factors + tensor.projection);
}

Svd to_svd(const Decomposition& matrix_hosvd) {
  const TuckerModel& model = matrix_hosvd.tucker();
  if (model.order() != 2) throw InvalidArgument("only a tensor of order 2 has an SVD");
  Svd svd{model.factor(0), matrix_hosvd.singular_values()[0], model.factor(1)};
  for (Index j = 0; j < svd.values.size(); ++j) {
    if (model.core().at(Shape{j, j}) >= 0) continue;
    for (Count i = 0; i < svd.v.rows(); ++i) svd.v(i, j) = -svd.v(i, j);
  }
  return svd;
}

}  // namespace cubesvd
