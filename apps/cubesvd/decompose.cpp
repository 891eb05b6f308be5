#include <fmt/core.h>

#include "commands.hpp"
#include "common/input.hpp"
#include "common/output.hpp"
#include "common/summary.hpp"
#include "cubesvd/base/stopwatch.hpp"

namespace cubesvd::app {
namespace {

void run(const Call& call) {
  const Stopwatch stopwatch;
  call.require_apart("rank", "energy");
  std::ignore = call.choice("method", {"hosvd"});
  const HosvdOptions options{.ranks = call.sizes("rank"),
                             .energy = call.number("energy"),
                             .solver = static_cast<Solver>(
                                 call.choice("solver", {"auto", "lanczos", "lapack"}).value_or(0)),
                             .seed = call.seed()};
  check_model_output(call);

  const auto [model, report] = decompose(read_input(call), options, call.context());
  call.notify(report.notices);
  write_model_output(call, model);

  if (!call.has("json")) {
    print_summary(model);
    return call.notify(fmt::format("took {:.2f} s{}", stopwatch.seconds(),
                                   call.has("output") ? "" : "; pass -o FILE to keep the model"));
  }
  Json json = summary_json(model);
  json["converged"] = report.converged;
  json["iterations"] = report.iterations;
  json["operator_calls"] = report.operator_calls;
  json["seconds"] = report.seconds;
  print_json(json);
}

}  // namespace

Command decompose_command() {
  return {.name = "decompose",
          .usage = "INPUT... [--rank R | --energy E] [-o MODEL]",
          .summary = "Decompose data into a core and one factor per mode",
          .most_operands = Command::kAny,
          .groups = {{"Decomposition",
                      {{"method", "NAME", "hosvd"},
                       {"rank", "R,...", "components per mode: one number for all, or one each"},
                       {"energy", "E",
                        "the share of the squared norm that each mode keeps (default: 0.5, with at "
                        "most 64 components)"},
                       {"solver", "NAME", "auto, lanczos or lapack"},
                       {"output,o", "MODEL", "save the model"}}},
                     input_option_group()},
          .examples = {"tags.csv --rank 10 -o model.npz", "cube.npy --energy 0.99",
                       "big.tns.gz --rank 20,50,50 --json"},
          .run = run};
}

}  // namespace cubesvd::app
