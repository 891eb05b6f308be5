#include "commands.hpp"
#include "common/input.hpp"
#include "common/output.hpp"

namespace cubesvd::app {
namespace {

void run_cluster(const Call& call) {
  constexpr Count kMost = 1'000'000;
  std::ignore = call.required("groups");
  ClusterOptions options{.clustering = {.groups = call.sizes("groups"),
                                        .restarts = call.integer("restarts", 1, kMost),
                                        .seed = call.seed()},
                         .blocks_file = call.text("output"),
                         .approximation_file = call.text("approximation"),
                         .members_file = call.text("members")};
  if (const auto sweeps = call.integer("iterations", 1, kMost))
    options.clustering.max_sweeps = static_cast<int>(*sweeps);
  options.listed = call.integer("count").value_or(options.listed);
  check_output_options(call, {"output", "approximation", "members"});

  const Result<Clusters> result = cluster(read_input(call), options, call.context());
  call.notify(result.report.notices);
  write_outputs(call, result.value.outputs);
  if (!takes_standard_output(result.value.outputs)) print_report(call, result);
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
