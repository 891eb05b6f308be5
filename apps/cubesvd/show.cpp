#include <fmt/format.h>

#include <algorithm>

#include "commands.hpp"
#include "common/output.hpp"
#include "common/summary.hpp"
#include "common/text_table.hpp"
#include "cubesvd/analysis/components.hpp"
#include "cubesvd/store/model_file.hpp"
#include "loadings.hpp"
#include "model_page.hpp"

namespace cubesvd::app {
namespace {

constexpr Count kDefaultLabels = 5;
constexpr Count kDefaultComponents = 10;

void print_components_json(const Model& model, Count components, Count labels) {
  const Decomposition& result = *model.decomposition;
  Json json = summary_json(model);
  json["components"] = Json::array();
  for (Mode mode = 0; mode < model.modes.size(); ++mode) {
    for (Index j = 0; j < std::min<Count>(components, result.ranks()[mode]); ++j) {
      Json top = loadings_json(model.modes[mode], top_loadings(result.factor(mode), j, labels));
      json["components"].push_back(
          {{"mode", model.modes[mode].name()},
           {"component", j + 1},
           {result.is_cp() ? "weight" : "singular_value", result.singular_values()[mode][j]},
           {"energy", result.energy(mode, j)},
           {"labels", std::move(top)}});
    }
  }
  print_json(json);
}

void print_components(const Model& model, Mode mode, Count components, Count labels) {
  const Decomposition& result = *model.decomposition;
  const Index rank = result.ranks()[mode];
  TextTable table("rrrl");
  table.add({model.modes[mode].name(), "singular value", "energy", "top labels"});
  for (Index j = 0; j < std::min<Count>(components, rank); ++j) {
    const std::string top =
        loadings_text(model.modes[mode], top_loadings(result.factor(mode), j, labels));
    table.add({fmt::to_string(j + 1), fmt::format("{:.6g}", result.singular_values()[mode][j]),
               fmt::format("{:.2f}%", 100 * result.energy(mode, j)), top});
  }
  print("\n");
  table.print();
}

// For CP and the SVD, where a component is one thing in all modes.
void print_component(const Model& model, Index component, Count labels) {
  const Decomposition& result = *model.decomposition;
  print(fmt::format("\ncomponent {}, weight {:.6g}\n", component + 1,
                    result.singular_values()[0][component]));
  TextTable table("l");
  for (Mode mode = 0; mode < result.order(); ++mode)
    table.add(
        {"  " + model.modes[mode].name(),
         loadings_text(model.modes[mode], top_loadings(result.factor(mode), component, labels))});
  table.print();
}

void write_page(const Call& call, const Model& model, const std::string& path) {
  ModelPageOptions options{call.integer("components").value_or(kDefaultComponents),
                           call.integer("count").value_or(10)};
  for (const std::string& name : call.list("lines"))
    options.lines.push_back(find_mode(model.modes, name));
  check_output(call, path);
  write_output(path, [&](const Sink& sink) { sink(model_page(model, options)); });
}

void run_show(const Call& call) {
  const Count labels = call.integer("count").value_or(kDefaultLabels);
  const Count components =
      call.integer("components").value_or(call.has("json") ? Command::kAny : kDefaultComponents);
  const Model model = load_decomposition(call.operands()[0], call.context());
  if (const auto path = call.text("html")) write_page(call, model, *path);
  if (call.text("html") == "-") return;
  if (call.has("json")) return print_components_json(model, components, labels);
  print_summary(model);
  const Index rank = std::ranges::max(model.decomposition->ranks());
  if (model.decomposition->is_cp() || model.modes.size() == 2) {
    for (Index j = 0; j < std::min<Count>(components, rank); ++j) print_component(model, j, labels);
  } else {
    for (Mode mode = 0; mode < model.modes.size(); ++mode)
      print_components(model, mode, components, labels);
  }
  if (components < rank)
    print(fmt::format("... {} more with --components {}\n", rank - components, rank));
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
