#include "commands.hpp"
#include "common/output.hpp"

namespace cubesvd::app {
namespace {

void run_generate(const Call& call) { deliver(call, run_in_library("generate", call, {})); }

}  // namespace

Command generate_command() {
  return {.name = "generate",
          .usage = "--like artigo [--scale S] -o FILE",
          .summary = "Write synthetic taggings, heavy-tailed and with topics",
          .least_operands = 0,
          .most_operands = 0,
          .groups = option_groups("generate"),
          .examples = {"--like artigo -o artigo.tns", "--like artigo --scale 0.05 -o tags.csv"},
          .run = run_generate};
}

}  // namespace cubesvd::app
