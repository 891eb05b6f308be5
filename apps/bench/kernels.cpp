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

double bytes_per_second(const Context& context) {
  const Buffer<double> values(Count{1} << 26U, 1.0);
  std::vector<double> sums(context.thread_count());
  const Count share = values.size() / sums.size();
  return static_cast<double>(sizeof(double) * values.size()) / best_seconds([&] {
           std::vector<std::jthread> threads(sums.size());
           for (Count i = 0; i < sums.size(); ++i)
             threads[i] = std::jthread(
                 [&, i] { sums[i] = norm(std::span(values).subspan(i * share, share)); });
         });
}

double flops_per_second(const Context& context) {
  constexpr Index kSide = 1500;
  const Buffer<double> ones(Count{kSide} * kSide, 1.0);
  const DenseTensor x({kSide, kSide}, ones);
  return 2.0 * kSide * kSide * kSide / best_seconds([&] {
           std::ignore = times_matrix(x, 0, {ones.data(), kSide, kSide}, context);
         });
}

// The entries in the columns of an unfolding that have more than one, and the number of columns.
std::pair<double, double> column_counts(const SparseTensor& x, Mode mode, const Context& context) {
  const CsrMatrix columns = transpose(unfold(x, mode, ColumnOrder::cyclic, context).matrix);
  Count shared = 0;
  for (Count i = 0; i < columns.rows(); ++i)
    shared += columns.indices(i).size() > 1 ? columns.indices(i).size() : 0;
  return {shared, columns.rows()};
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
  const auto add = [&](const std::string& kernel, double seconds, double work, bool is_bytes) {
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
    // An entry has its index read, its input read, and its output read and written.
    add(fmt::format("Gram product, mode {}", mode + 1), best_seconds([&] {
          gram->apply(factors[mode].values().first(size), out.values().first(size));
        }),
        column_counts(x, mode, context).first * (sizeof(Index) + 3 * sizeof(double)), true);
    // An entry has its indices read, and a row of each other factor.
    add(fmt::format("MTTKRP, mode {}", mode + 1),
        best_seconds([&] { cp->mttkrp(mode, factors, out.values()); }),
        entries * (order * sizeof(Index) + (order - 1) * kRank * sizeof(double)), true);
  }
  if (x.order() == 3) {
    const auto tucker = tensor->tucker_kernel(context);
    add("core", best_seconds([&] { std::ignore = tucker->project(factors); }),
        2.0 * kRank *
            (entries + kRank * (column_counts(x, 2, context).second +
                                static_cast<double>(kRank) * x.shape()[0])),
        false);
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
