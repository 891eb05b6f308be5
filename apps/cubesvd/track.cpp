#include "commands.hpp"
#include "common/input.hpp"
#include "common/output.hpp"

namespace cubesvd::app {
namespace {

void run_track(const Call& call) {
  check_output_options(call, {"html"});
  deliver(call, run_on_input("track", call));
}

}  // namespace

Command track_command() {
  return {.name = "track",
          .usage = "INPUT... --over MODE --window W [--step S] [--rank R] [--html FILE]",
          .summary = "Decompose a sliding window, and follow how its components drift",
          .most_operands = Command::kAny,
          .groups = option_groups("track"),
          .examples =
              {"papers.csv --columns year --list authors='|' --words title --over year --window 5",
               "tags.csv --bin month --over time --window 6 --html drift.html"},
          .run = run_track};
}

}  // namespace cubesvd::app
