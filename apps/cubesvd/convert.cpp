#include "commands.hpp"
#include "common/input.hpp"
#include "common/output.hpp"

namespace cubesvd::app {
namespace {

void run_convert(const Call& call) {
  check_output(call, call.required("output"));
  deliver(call, run_on_input("convert", call));
}

}  // namespace

Command convert_command() {
  return {.name = "convert",
          .usage = "INPUT... -o FILE [--to FORMAT]",
          .summary = "Write data as .tns, sptensor, Matrix Market, .npy or CSV",
          .most_operands = Command::kAny,
          .groups = option_groups("convert"),
          .examples = {"tags.csv -o tags.tns.gz", "links.csv --columns source,target -o links.mtx",
                       "cube.npy --to sptensor -o cube.tns"},
          .run = run_convert};
}

}  // namespace cubesvd::app
