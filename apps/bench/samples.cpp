#include <fmt/format.h>
#include <fmt/ranges.h>

#include "benchmarks.hpp"
#include "common/output.hpp"
#include "cubesvd/base/random.hpp"
#include "cubesvd/data/generator.hpp"

namespace cubesvd::app {
namespace {

void run_samples(const Call& call) {
  constexpr std::int64_t kHour = 3600;
  constexpr std::int64_t kMonth = 30 * 24 * kHour;
  constexpr std::int64_t kMonths = 36;
  const Count order = call.integer("order", 3, 5).value_or(3);
  const bool has_values = call.has("values");
  Random random(call.seed());
  write_file(call.required("output"), [&](const Sink& sink) {
    generate_taggings(
        {.scale = call.number("scale").value_or(1), .seed = call.seed()},
        [&](const GeneratedTagging& tagging) {
          const auto [user, picture, tag] = tagging.cell;
          const std::int64_t month = tagging.time / kMonth % kMonths;
          const std::int64_t hour = tagging.time / kHour % 24;
          // Indices in a .tns file start at 1.
          const std::array<std::int64_t, 5> cell{user + 1, picture + 1, tag + 1, month + 1,
                                                 hour + 1};
          sink(fmt::format("{} {:.4g}\n", fmt::join(std::span(cell).first(order), " "),
                           has_values ? 0.5 + 4.5 * random.uniform() : 1));
        },
        call.context());
  });
}

}  // namespace

Command samples_command() {
  return {.name = "sample",
          .usage = "[--order N] [--values] -o FILE.tns",
          .summary =
              "Write generated taggings with real values, or with the month and the hour as "
              "further modes",
          .least_operands = 0,
          .most_operands = 0,
          .groups = {{"Options",
                      {{"order", "N", "3, 4 or 5"},
                       {"values", "", "from 0.5 to 5, at random"},
                       {"scale", "S", "of Artigo's size (default: 1)"},
                       {"output,o", "FILE", "where to write"}}}},
          .examples = {"--order 4 -o order4.tns"},
          .run = run_samples};
}

}  // namespace cubesvd::app
