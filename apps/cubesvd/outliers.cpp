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
      .groups = {{"Options",
                  {{"count,n", "N", "how many cells, and how many labels (default: 10)"},
                   {"method", "NAME",
                    "poisson, cp or hooi (default: poisson for sparse counts, and else cp)"},
                   {"rank", "R,...", "of the model that says what to expect (default: 10)"},
                   {"html", "FILE", "write a page"}}},
                 input_option_group()},
      .examples = {"sales.csv --columns product,customer --bin when=week --value units",
                   "readings.csv --columns time,sensor --value heat,light --missing ignore -n 20"},
      .run = run_outliers};
}

}  // namespace cubesvd::app
