#include "commands.hpp"
#include "common/input.hpp"
#include "common/output.hpp"

namespace cubesvd::app {
namespace {

void run_cluster(const Call& call) {
  check_output_options(call, {"output", "approximation", "members"});
  deliver(call, run_on_input("cluster", call));
}

}  // namespace

Command cluster_command() {
  return {.name = "cluster",
          .usage = "INPUT... --groups K[,K...] [-o FILE]",
          .summary = "Group the labels of all modes at once, keeping the most information",
          .most_operands = Command::kAny,
          .groups = option_groups("cluster"),
          .examples = {"tags.csv --groups 10",
                       "tags.csv --groups 50,100,100 -o small.tns --members groups.csv"},
          .run = run_cluster};
}

}  // namespace cubesvd::app
