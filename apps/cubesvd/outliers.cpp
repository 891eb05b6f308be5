#include "commands.hpp"
#include "common/input.hpp"
#include "common/output.hpp"

namespace cubesvd::app {
namespace {

void run_outliers(const Call& call) {
  check_output_options(call, {"html"});
  deliver(call, run_on_input("outliers", call));
}

}  // namespace

Command outliers_command() {
  return {
      .name = "outliers",
      .usage = "INPUT... [-n N] [--html FILE]",
      .summary = "List the cells and labels that the rest of the data explains worst",
      .most_operands = Command::kAny,
      .groups = option_groups("outliers"),
      .examples = {"sales.csv --columns product,customer --bin when=week --value units",
                   "readings.csv --columns time,sensor --value heat,light --missing ignore -n 20"},
      .run = run_outliers};
}

}  // namespace cubesvd::app
