#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cubesvd/reports/text_table.hpp"
#include "reports/loadings.hpp"
#include "reports/summary.hpp"

namespace cubesvd {
namespace {

void write_mode(const Sink& sink, const Components& components, Mode mode) {
  const Vocabulary& labels = components.model.modes[mode];
  const Decomposition& result = *components.model.decomposition;
  TextTable table("rrrl");
  table.add({labels.name(), "singular value", "energy", "top labels"});
  for (Index j = 0; j < components.top[mode].size(); ++j) {
    table.add({fmt::to_string(j + 1), fmt::format("{:.6g}", result.singular_values()[mode][j]),
               fmt::format("{:.2f}%", 100 * result.energy(mode, j)),
               loadings_text(labels, components.top[mode][j])});
  }
  sink("\n");
  table.write(sink);
}

// A component's loadings over a short mode of periods, as in "Monday ▂▃█▅▁ Friday".
std::string sparkline(const Vocabulary& periods, const Matrix& factor, Count component) {
  constexpr std::array<std::string_view, 8> kBlocks{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  std::vector<double> loadings(factor.rows());
  for (Count i = 0; i < loadings.size(); ++i) loadings[i] = factor(i, component);
  const double low = std::min(std::ranges::min(loadings), 0.0);
  const double range = std::ranges::max(loadings) - low;
  std::string line = periods.shown(0) + ' ';
  for (const double value : loadings) {
    const double height = range > 0 ? (value - low) / range : 0;
    line += kBlocks[std::lround(height * (kBlocks.size() - 1))];
  }
  return line + ' ' + periods.shown(periods.size() - 1);
}

void write_joint_component(const Sink& sink, const Components& components, Count j) {
  constexpr Index kLongestSparkline = 64;
  const Model& model = components.model;
  sink(fmt::format("\ncomponent {}, {}\n", j + 1, weight_text(model, j)));
  TextTable table("l");
  for (Mode mode = 0; mode < model.modes.size(); ++mode) {
    const Vocabulary& labels = model.modes[mode];
    const bool is_alike = is_flat(model.factor(mode), j);
    table.add({"  " + labels.name(),
               is_alike ? "all alike"
                        : loadings_text(labels, components.top[mode].at(j), scores_of(model))});
    if (const Ranking& typical = components.distinctive[mode][j];
        !typical.empty() && !components.is_ordered[mode])
      table.add({"", "typical of it: " + loadings_text(labels, typical, Scores::hidden)});
    if (!is_alike && labels.spec().period && components.is_ordered[mode] &&
        labels.size() <= kLongestSparkline)
      table.add({"", sparkline(labels, model.factor(mode), j)});
  }
  table.write(sink);
}

}  // namespace

void write_json(const Sink& sink, const Components& components) {
  const Model& model = components.model;
  const Decomposition& result = *model.decomposition;
  std::string value_key(result.terms().value);
  std::ranges::replace(value_key, ' ', '_');
  Json json = summary_json(model);
  json["components"] = Json::array();
  for (Mode mode = 0; mode < model.modes.size(); ++mode) {
    for (Index j = 0; j < components.top[mode].size(); ++j) {
      json["components"].push_back(
          {{"mode", model.modes[mode].name()},
           {"component", j + 1},
           {value_key, result.singular_values()[mode][j]},
           {model.counts_events() ? "share" : "energy",
            model.counts_events() ? share_of_events(model, j) : result.energy(mode, j)},
           {"labels", loadings_json(model.modes[mode], components.top[mode][j])}});
      if (const Ranking& typical = components.distinctive[mode][j]; !typical.empty())
        json["components"].back()["typical"] = loadings_json(model.modes[mode], typical);
    }
  }
  write_line(sink, json);
}

void write_text(const Sink& sink, const Components& components) {
  const Decomposition& result = *components.model.decomposition;
  write_text(sink, components.model);
  if (result.has_joint_components()) {
    for (Count j = 0; j < components.listed(); ++j) write_joint_component(sink, components, j);
  } else {
    for (Mode mode = 0; mode < result.order(); ++mode) write_mode(sink, components, mode);
  }
  if (const Index rank = std::ranges::max(result.ranks()); components.listed() < rank)
    sink(fmt::format("... and {} more, of {} components\n", rank - components.listed(), rank));
}

// Streams the rows, since a Json tree of the factors would take several times their memory.
void write_factors_json(const Sink& sink, const Model& model, const std::optional<ModeRef>& only) {
  const Mode first = only ? only->in(model.modes) : 0;
  sink(R"({"factors":[)");
  for (Mode mode = first; mode < (only ? first + 1 : model.modes.size()); ++mode) {
    const Vocabulary& labels = model.modes[mode];
    sink(fmt::format(R"({}{{"mode":{},"labels":[)", mode > first ? "," : "",
                     json_text(labels.name())));
    for (Index i = 0; i < labels.size(); ++i) write_item(sink, i, labels.label(i));
    sink(R"(],"rows":[)");
    for (Index i = 0; i < labels.size(); ++i) write_item(sink, i, model.factor(mode).row(i));
    sink("]}");
  }
  sink("]}\n");
}

}  // namespace cubesvd
