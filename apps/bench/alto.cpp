#include <fmt/format.h>

#include "benchmarks.hpp"
#include "cubesvd/base/error.hpp"
#include "race.hpp"

namespace cubesvd::app {
namespace {

Json race_least_squares(const Call& call) {
  const std::string& input = call.operands()[0];
  const std::vector<Finished> runs = race(
      call,
      {decompose_line(input, "cp", 32,
                      {"--iterations", "50", "--tolerance", "0", "--restarts", "1"}),
       {call.required("alto"), "-i", input, "--rank", "32", "-m", "50", "-e", "1e-30", "-x", "1"}},
      3);
  Json row{{"method", "cp"}};
  row.update(comparison(runs[0], Json::parse(runs[0].out).at("fit"), runs[1],
                        last_number_after(" fit: ", runs[1])));
  return row;
}

// cubesvd uses its default stopping rule. Both programs report the log-likelihood as the fit.
Json race_poisson(const Call& call) {
  const std::string& input = call.operands()[0];
  const std::vector<Finished> runs = race(
      call,
      {decompose_line(input, "poisson", 16),
       {call.required("alto"), "-i", input, "--rank", "16", "-m", "30", "-x", "1", "-l", "APR"}},
      3);
  Json row{{"method", "poisson"}};
  row.update(comparison(runs[0], Json::parse(runs[0].out).at("log_likelihood"), runs[1],
                        last_number_after("Final log-likelihood = ", runs[1])));
  return row;
}

void run_alto(const Call& call) {
  print_results(call, Json::array({race_least_squares(call), race_poisson(call)}));
}

}  // namespace

Command alto_benchmark() {
  return {.name = "alto",
          .usage = "FILE.tns --alto PROGRAM",
          .summary = "Time CP and Poisson CP as whole processes, beside ALTO",
          .groups = {{"Options", {{"alto", "PROGRAM", "ALTO's cpd64"}, repeats_option(3)}}},
          .examples = {"artigo.tns --alto ./cpd64 --threads 2"},
          .run = run_alto};
}

}  // namespace cubesvd::app
