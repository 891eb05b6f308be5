#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "benchmarks.hpp"
#include "cubesvd/base/random.hpp"
#include "cubesvd/io/read.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "cubesvd/tensor/products.hpp"
#include "cubesvd/tensor/unfolding.hpp"
#include "race.hpp"

namespace cubesvd::app {
namespace {

constexpr Index kRank = 32;

template <class Action>
double best_seconds(const Action& action) {
  constexpr int kRuns = 7;
  double best = INFINITY;
  for (int run = 0; run < kRuns; ++run) {
    const Stopwatch stopwatch;
    action();
    best = std::min(best, stopwatch.seconds());
  }
  return best;
}

// The memory bandwidth, measured by reading 512 MiB on all threads.
double bytes_per_second(const Context& context) {
  const Buffer<double> values(Count{1} << 26U, 1.0);
  std::vector<double> sums(context.thread_count());
  const Count share = values.size() / sums.size();
  const double seconds = best_seconds([&] {
    std::vector<std::jthread> threads(sums.size());
    for (Count i = 0; i < sums.size(); ++i)
      threads[i] =
          std::jthread([&, i] { sums[i] = norm(std::span(values).subspan(i * share, share)); });
  });
  return static_cast<double>(sizeof(double) * values.size()) / seconds;
}

// The peak arithmetic rate, measured by a dense matrix product.
double flops_per_second(const Context& context) {
  constexpr Index kSide = 1500;
  const Buffer<double> ones(Count{kSide} * kSide, 1.0);
  const DenseTensor x({kSide, kSide}, ones);
  const double seconds = best_seconds([&] {
    std::ignore = times_matrix(x, 0, {ones.data(), kSide, kSide}, context);
  });
  return 2.0 * kSide * kSide * kSide / seconds;
}

struct ColumnCounts {
  /// The number of entries that share their column with another entry.
  double shared_entries = 0;
  double columns = 0;
};

// Counts over the columns of the unfolding along `mode`.
ColumnCounts column_counts(const SparseTensor& x, Mode mode, const Context& context) {
  const CsrMatrix columns = transpose(unfold(x, mode, ColumnOrder::cyclic, context).matrix);
  Count shared = 0;
  for (Count i = 0; i < columns.rows(); ++i)
    shared += columns.indices(i).size() > 1 ? columns.indices(i).size() : 0;
  return {static_cast<double>(shared), static_cast<double>(columns.rows())};
}

void run_kernels(const Call& call) {
  const Context& context = call.context();
  const Dataset data = read_dataset(call.operands()[0], {}, context).value;
  const SparseTensor& x = data.sparse();
  const auto tensor = make_operator(x);
  const double bandwidth = bytes_per_second(context);
  const double dgemm = flops_per_second(context);
  const auto entries = static_cast<double>(x.size());
  const auto order = static_cast<double>(x.order());
  Json rows = Json::array();
  enum class Unit { bytes, flops };
  const auto add = [&](const std::string& kernel, double seconds, double work, Unit unit) {
    const bool is_bytes = unit == Unit::bytes;
    const double peak = is_bytes ? bandwidth : dgemm;
    rows.push_back({{"kernel", kernel},
                    {"ms", 1000 * seconds},
                    {"rate", work / seconds / 1e9},
                    {"machine", peak / 1e9},
                    {"unit", is_bytes ? "GB/s" : "GFlop/s"},
                    {"share", work / seconds / peak}});
  };

  Random random(call.seed());
  std::vector<Matrix> factors;
  for (const Index size : x.shape())
    random.fill_centred(factors.emplace_back(size, kRank).values());
  const auto cp = tensor->cp_kernel(context);
  for (Mode mode = 0; mode < x.order(); ++mode) {
    Matrix out = factors[mode];
    const auto gram = tensor->gram(mode, context);
    const Count size = x.shape()[mode];
    // For each entry, the product reads an index and an input, and reads and writes an output.
    const double gram_bytes =
        column_counts(x, mode, context).shared_entries * (sizeof(Index) + 3 * sizeof(double));
    const double gram_seconds = best_seconds(
        [&] { gram->apply(factors[mode].values().first(size), out.values().first(size)); });
    add(fmt::format("Gram product, mode {}", mode + 1), gram_seconds, gram_bytes, Unit::bytes);

    // For each entry, MTTKRP reads the indices and one row of each other factor.
    const double mttkrp_bytes =
        entries * (order * sizeof(Index) + (order - 1) * kRank * sizeof(double));
    const double mttkrp_seconds = best_seconds([&] { cp->mttkrp(mode, factors, out.values()); });
    add(fmt::format("MTTKRP, mode {}", mode + 1), mttkrp_seconds, mttkrp_bytes, Unit::bytes);
  }
  if (x.order() == 3) {
    const auto tucker = tensor->tucker_kernel(context);
    // The core takes R multiply-adds for each entry, R^2 for each fiber and R^3 for each slice.
    const double fibers = column_counts(x, 2, context).columns;
    const double slices = x.shape()[0];
    const double flops = 2.0 * kRank * (entries + kRank * (fibers + kRank * slices));
    add("core", best_seconds([&] { std::ignore = tucker->project(factors); }), flops, Unit::flops);
  }
  print_results(call, rows);
}

}  // namespace

Command kernels_benchmark() {
  return {.name = "kernels",
          .usage = "FILE.tns",
          .summary =
              "Set the Gram product, MTTKRP and the core, at rank 32, against the machine's memory "
              "and dgemm rates",
          .examples = {"artigo.tns --threads 2"},
          .run = run_kernels};
}

}  // namespace cubesvd::app
