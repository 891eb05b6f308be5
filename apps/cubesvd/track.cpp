#include <fmt/format.h>

#include <algorithm>

#include "commands.hpp"
#include "common/decomposing.hpp"
#include "common/input.hpp"
#include "common/output.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/data/filters.hpp"
#include "cubesvd/data/text.hpp"
#include "track_report.hpp"

namespace cubesvd::app {
namespace {

// Labels are sorted as numbers or else as text, which would scramble "1/2/2024" or "March".
void require_sequence(const Vocabulary& labels) {
  const auto is_in_order = [&](const std::string& label) {
    return to_number(label) || is_iso_date(label);
  };
  const auto odd = std::ranges::find_if_not(labels.labels(), is_in_order);
  if (odd == labels.labels().end()) return;
  throw DataError(
      fmt::format("{} is neither a number nor an ISO date, so {} has no order to slide along; read "
                  "dates with --bin and --time-format",
                  in_quotes(*odd), labels.name()));
}

void run_track(const Call& call) {
  const std::string over = call.required("over");
  std::ignore = call.required("window");
  TrackOptions options{.window = static_cast<Index>(call.integer("window").value_or(1)),
                       .step = static_cast<Index>(call.integer("step").value_or(1))};
  options.decomposition = decompose_options(call, options.decomposition);
  options.listed = call.integer("count").value_or(options.listed);
  const auto page = call.text("html");
  if (page) check_output(call, *page);

  const Dataset data = as_sparse(read_input(call), call.context());
  options.over = find_mode(data.modes(), over);
  require_sequence(data.modes()[options.over]);
  const auto [tracking, report] = track(data.sparse(), data.is_partial(), options, call.context());
  call.notify(report.notices);
  const TrackReport result{data.modes(), options, tracking};
  if (page) write_output(*page, [&](const Sink& sink) { sink(result.page()); });
  if (page != "-") call.has("json") ? print_json(result.json()) : result.print_tables();
}

}  // namespace

Command track_command() {
  return {.name = "track",
          .usage = "INPUT... --over MODE --window W [--step S] [--rank R] [--html FILE]",
          .summary = "Decompose a sliding window, and follow how its components drift",
          .most_operands = Command::kAny,
          .groups = {decomposition_option_group(
                         {{"over", "MODE",
                           "the mode to slide along, whose labels are numbers or ISO dates"},
                          {"window", "W", "how many of its labels a window holds"},
                          {"step", "S", "how far apart windows start (default: 1)"},
                          {"method", "NAME", "cp (default), hooi or hosvd"},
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
