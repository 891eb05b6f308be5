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
          .groups =
              {{"Options",
                {{"groups", "K,...", "groups per mode: one number for all, or one each"},
                 {"output,o", "FILE",
                  "write the smaller tensor, with a cell for each block, in any format of convert"},
                 {"members", "FILE", "write each label's group as CSV"},
                 {"approximation", "FILE", "write the whole tensor as the groups explain it"},
                 {"restarts", "N", "random starts (default: 20 for up to 100,000 entries, else 2)"},
                 {"iterations", "N", "the most sweeps (default: 100)"},
                 {"count,n", "N", "labels to list per group (default: 8)"}}},
               input_option_group()},
          .examples = {"tags.csv --groups 10",
                       "tags.csv --groups 50,100,100 -o small.tns --members groups.csv"},
          .run = run_cluster};
}

}  // namespace cubesvd::app
