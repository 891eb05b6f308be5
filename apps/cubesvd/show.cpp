#include "commands.hpp"
#include "common/output.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/store/model_file.hpp"

namespace cubesvd::app {
namespace {

void run_show(const Call& call) {
  if (call.has("lines") && !call.has("html")) throw InvalidArgument("--lines needs --html");
  ShowOptions listing;
  ShowOptions page{.labels = 10};
  if (call.has("json")) listing.components = Command::kAny;
  if (const auto count = call.integer("components")) listing.components = page.components = *count;
  if (const auto count = call.integer("count")) listing.labels = page.labels = *count;
  std::ranges::copy(call.list("lines"), std::back_inserter(page.lines));
  check_output_options(call, {"html"});

  const Model model = load_decomposition(call.operands()[0], call.context());
  print_report_and_page(call, show(model, listing), [&] { return show(model, page); });
}

}  // namespace

Command show_command() {
  return {
      .name = "show",
      .usage = "MODEL [--html FILE]",
      .summary = "List a model's components with their top labels",
      .groups = {{"Options",
                  {{"count,n", "N", "labels per component (default: 5, or 10 in a page)"},
                   {"html", "FILE", "write a page with curves, bars and the core"},
                   {"lines", "MODE,...",
                    "draw these modes as lines (default: times, and numbers along which the factor "
                    "is smooth)"},
                   {"components", "N", "components per mode (default: 10, or all with --json)"}}}},
      .examples = {"model.npz", "model.npz -n 10 --components 3", "model.npz --html model.html"},
      .run = run_show};
}

}  // namespace cubesvd::app
