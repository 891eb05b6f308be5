#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cubesvd/data/text.hpp"
#include "reports/loadings.hpp"
#include "reports/model_diagnostics.hpp"
#include "reports/pages/line_chart.hpp"

namespace cubesvd {
namespace {

// Charts the loadings of all labels in order: as bars if the labels are few and not numeric, and
// otherwise as a line.
std::string ordered_loadings_chart(const Model& model, Mode mode, Index component) {
  constexpr Index kMostBars = 14;
  const Vocabulary& labels = model.modes[mode];
  const bool is_numeric =
      labels.details().names.empty() && std::ranges::all_of(labels.labels(), is_finite_number);
  Ranking loadings;
  for (Index i = 0; i < labels.size(); ++i)
    loadings.push_back({i, model.factor(mode)(i, component)});
  if (!is_numeric && labels.size() <= kMostBars)
    return loadings_chart(labels, loadings, scores_of(model));
  LineChart chart{labels.name(),
                  model.counts_events() ? "% of its events" : "loading",
                  {Series{}},
                  is_numeric ? std::vector<std::string>{} : labels.all_shown()};
  for (const auto [i, loading] : loadings)
    chart.series[0].points.push_back({is_numeric ? to_number(labels.label(i)).value_or(0) : i,
                                      model.counts_events() ? 100 * loading : loading});
  return chart.markup();
}

// A component's labels in one mode, in a few words.
std::string gist_of(const Components& components, Mode mode, Index component) {
  constexpr Count kFew = 3;
  const Model& model = components.model;
  if (component >= components.top[mode].size()) return "";
  if (is_flat(model.factor(mode), component)) return "all alike";
  Ranking top = components.distinctive[mode][component];
  if (top.empty() || components.is_ordered[mode]) top = components.top[mode][component];
  top.resize(std::min(top.size(), components.is_ordered[mode] ? 1 : kFew));
  return (components.is_ordered[mode] && !top.empty() ? "peaks at " : "") +
         loadings_text(model.modes[mode], top, Scores::hidden);
}

const char* how_to_read_components(const Model& model) {
  if (model.counts_events())
    return "Each is a share of all events, and its labels are shares of its own.";
  if (model.decomposition->has_joint_components())
    return "Labels with large loadings of one sign go together, and against those of the other "
           "sign.";
  return "Each mode has patterns of its own, and the core at the end says which go together.";
}

void add_overview(Page& page, const Components& components) {
  const Model& model = components.model;
  const Index rank = std::ranges::max(model.decomposition->ranks());
  page.paragraph(fmt::format("{} in {}, heaviest first{}. {}", counted(rank, "pattern"),
                             counted(model.entries, "entry", "entries"),
                             components.listed() < rank
                                 ? fmt::format("; the first {} are shown", components.listed())
                                 : "",
                             how_to_read_components(model)));
  if (const auto remark = describe_dominance(model))
    page.sentence(spell_options(*remark, [](std::string_view id, std::string_view value) {
      return value.empty() ? fmt::format("the option {}", id) : fmt::format("the {} {}", id, value);
    }));
  Rows rows{names_of(model.modes)};
  rows[0].insert(rows[0].begin(), "component");
  for (Index j = 0; j < components.listed(); ++j) {
    rows.push_back({fmt::to_string(j + 1)});
    for (Mode mode = 0; mode < model.modes.size(); ++mode)
      rows.back().push_back(gist_of(components, mode, j));
  }
  page.table(rows, rows[0].size());
}

void add_component(Page& page, const Components& components, Index j) {
  const Model& model = components.model;
  page.heading(
      fmt::format("Component {}{}", j + 1,
                  model.decomposition->has_joint_components() ? ", " + weight_text(model, j) : ""));
  for (Mode mode = 0; mode < model.modes.size(); ++mode) {
    const Vocabulary& labels = model.modes[mode];
    if (j >= components.top[mode].size() || is_flat(model.factor(mode), j)) continue;
    if (components.is_ordered[mode]) {
      page.figure(labels.name(), ordered_loadings_chart(model, mode, j));
    } else if (const Ranking& typical = components.distinctive[mode][j]; !typical.empty()) {
      page.figure(labels.name() + ", most typical first",
                  loadings_chart(labels, typical, scores_of(model)));
    } else {
      page.figure(labels.name(), loadings_chart(labels, components.top[mode][j], scores_of(model)));
    }
  }
}

}  // namespace

void write_page(const Sink& sink, const Components& components) {
  Page page(fmt::format("{}", fmt::join(names_of(components.model.modes), " × ")));
  add_overview(page, components);
  for (Index j = 0; j < components.listed(); ++j) add_component(page, components, j);
  add_diagnostics(page, components.model);
  sink(page.html());
}

}  // namespace cubesvd
