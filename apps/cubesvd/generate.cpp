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
          .groups = {{"Options",
                      {{"like", "NAME",
                        "artigo: 1794 users x 23013 pictures x 78016 tags, 1739054 taggings"},
                       {"scale", "S", "multiplies each of those numbers (default: 1)"},
                       {"entries", "N", "the number of taggings, if it is not to follow the scale"},
                       {"output,o", "FILE",
                        "indices if it ends in .tns, else labelled CSV; .gz compresses it"}}}},
          .examples = {"--like artigo -o artigo.tns", "--like artigo --scale 0.05 -o tags.csv"},
          .run = run_generate};
}

}  // namespace cubesvd::app
