#include "commands.hpp"
#include "common/decomposing.hpp"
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
  return {
      .name = "track",
      .usage = "INPUT... --over MODE --window W [--step S] [--rank R] [--html FILE]",
      .summary = "Decompose a sliding window, and follow how its components drift",
      .most_operands = Command::kAny,
      .groups = {decomposition_option_group(
                     {{"over", "MODE",
                       "the mode to slide along, whose labels are numbers or ISO dates"},
                      {"window", "W", "how many of its labels a window holds"},
                      {"step", "S", "how far apart windows start (default: 1)"},
                      {"method", "NAME",
                       method_help(decomposition_methods(), TrackOptions{}.decomposition.method)},
                      {"rank", "R,...", "components (default: 3)"},
                      {"count,n", "N", "labels per list (default: 5)"},
                      {"html", "FILE", "write a page with the curves"}}),
                 input_option_group()},
      .examples =
          {"papers.csv --columns year --list authors='|' --words title --over year --window 5",
           "tags.csv --bin month --over time --window 6 --html drift.html"},
      .run = run_track};
}

}  // namespace cubesvd::app
