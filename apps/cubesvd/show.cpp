#include <fmt/format.h>

#include <algorithm>

#include "commands.hpp"
#include "common/summary.hpp"
#include "common/text_table.hpp"
#include "cubesvd/analysis/components.hpp"
#include "cubesvd/store/model_file.hpp"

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
      Json top = Json::array();
      for (const auto [row, weight] : top_loadings(result.factor(mode), j, labels)) {
        top.push_back({{"label", model.modes[mode].shown(row)}, {"score", weight}});
      }
      json["components"].push_back({{"mode", model.modes[mode].name()},
                                    {"component", j + 1},
                                    {"singular_value", result.singular_values()[mode][j]},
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
    std::string top;
    for (const auto [row, weight] : top_loadings(result.factor(mode), j, labels)) {
      top += fmt::format("{}{} ({:.2f})", top.empty() ? "" : ", ", model.modes[mode].shown(row),
                         weight);
    }
    table.add({fmt::to_string(j + 1), fmt::format("{:.6g}", result.singular_values()[mode][j]),
               fmt::format("{:.2f}%", 100 * result.energy(mode, j)), top});
  }
  print("\n");
  table.print();
  if (components < rank)
    print(fmt::format("... {} more with --components {}\n", rank - components, rank));
}

void run(const Call& call) {
  const Count labels = call.integer("count").value_or(kDefaultLabels);
  const Count components =
      call.integer("components").value_or(call.has("json") ? Command::kAny : kDefaultComponents);
  const Model model = load_decomposition(call.operands()[0], call.context());
  if (call.has("json")) return print_components_json(model, components, labels);
  print_summary(model);
  for (Mode mode = 0; mode < model.modes.size(); ++mode)
    print_components(model, mode, components, labels);
}

}  // namespace

Command show_command() {
  return {
      .name = "show",
      .usage = "MODEL",
      .summary = "List a model's components with their top labels",
      .groups = {{"Options",
                  {{"count,n", "N", "labels per component (default: 5)"},
                   {"components", "N", "components per mode (default: 10, or all with --json)"}}}},
      .examples = {"model.npz", "model.npz -n 10 --components 3"},
      .run = run};
}

}  // namespace cubesvd::app
