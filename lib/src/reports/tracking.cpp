#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cubesvd/data/text.hpp"
#include "cubesvd/reports/text_table.hpp"
#include "reports/json.hpp"
#include "reports/loadings.hpp"
#include "reports/outliers.hpp"
#include "reports/pages/html.hpp"
#include "reports/pages/line_chart.hpp"

namespace cubesvd {
namespace {

const std::string& first_label(const LabelledTracking& result, const Window& window) {
  return result.modes[result.over].shown(window.first);
}

const std::string& last_label(const LabelledTracking& result, const Window& window) {
  return result.modes[result.over].shown(window.first + result.options.window - 1);
}

std::string span_of(const LabelledTracking& result, const Window& window) {
  return first_label(result, window) +
         (result.options.window > 1 ? " to " + last_label(result, window) : "");
}

Json lists_json(const Vocabularies& modes, const IndexLists& lists) {
  Json json = Json::array();
  for (Mode mode = 0; mode < modes.size(); ++mode) {
    if (!lists[mode].empty())
      json.push_back(
          {{"mode", modes[mode].name()}, {"labels", loadings_json(modes[mode], lists[mode])}});
  }
  return json;
}

// A table of a component's top labels in a few evenly spaced windows, from the first to the last.
Rows history_of(const LabelledTracking& result, Count component) {
  constexpr Count kMostWindowsShown = 6;
  const std::vector<Window>& windows = result.tracking.windows;
  const Count shown = std::min(windows.size(), kMostWindowsShown);
  Rows rows{{result.modes[result.over].name()}};
  for (Count i = 0; i < shown; ++i) {
    const Window& window = windows[i * (windows.size() - 1) / std::max<Count>(shown - 1, 1)];
    rows.push_back({span_of(result, window)});
    for (Mode mode = 0; mode < result.modes.size(); ++mode) {
      if (mode == result.over) continue;
      if (i == 0) rows[0].push_back(result.modes[mode].name());
      rows.back().push_back(loadings_text(result.modes[mode],
                                          window.components[component].top[mode], Scores::hidden));
    }
  }
  return rows;
}

// A sentence that names each run of consecutive windows that fit badly.
std::string bad_windows(const LabelledTracking& result) {
  const std::vector<Window>& windows = result.tracking.windows;
  std::vector<std::string> runs;
  auto run = std::ranges::find(windows, true, &Window::fits_badly);
  while (run != windows.end()) {
    const auto end = std::ranges::find(run, windows.end(), false, &Window::fits_badly);
    runs.push_back(first_label(result, *run) + " to " + last_label(result, *(end - 1)));
    run = std::ranges::find(end, windows.end(), true, &Window::fits_badly);
  }
  return runs.empty() ? "No window fits unusually badly."
                      : fmt::format("The fit is unusually low in {}.", fmt::join(runs, ", and "));
}

constexpr std::string_view kAboutOutliers =
    "These outliers would have taken over a window, so its components were fitted without them.";

template <class Value>
Series series_of(std::string name, const std::vector<Window>& windows, const Value& value) {
  Series series{std::move(name)};
  for (const Window& window : windows)
    series.points.push_back(
        {static_cast<double>(series.points.size()), std::invoke(value, window)});
  return series;
}

}  // namespace

void write_json(const Sink& sink, const LabelledTracking& result) {
  const auto& [modes, over, options, tracking] = result;
  Json windows = Json::array();
  for (const Window& window : tracking.windows) {
    Json components = Json::array();
    for (const auto& [weight, drift, drift_from_start, top] : window.components)
      components.push_back({{"weight", weight},
                            {"drift", drift},
                            {"drift_from_start", drift_from_start},
                            {"top", lists_json(modes, top)}});
    windows.push_back({{"first", first_label(result, window)},
                       {"last", last_label(result, window)},
                       {"entries", window.entries},
                       {"fit", window.fit},
                       {"fits_badly", window.fits_badly},
                       {"iterations", window.iterations},
                       {"components", std::move(components)},
                       {"worst", lists_json(modes, window.worst)}});
  }
  write_line(sink, {{"windows", std::move(windows)},
                    {"worst", lists_json(modes, tracking.worst)},
                    {"outliers", cells_json(modes, tracking.outliers)}});
}

void write_text(const Sink& sink, const LabelledTracking& result) {
  const auto& [modes, over, options, tracking] = result;
  TextTable windows("lrrl");
  windows.add({modes[over].name(), "entries", "fit", "drift of each component"});
  for (const Window& window : tracking.windows) {
    std::string drifts;
    for (const TrackedComponent& component : window.components)
      drifts += fmt::format("{}{:.3f}", drifts.empty() ? "" : " ", component.drift);
    windows.add({span_of(result, window), fmt::to_string(window.entries),
                 fmt::format("{:.4f}", window.fit), drifts});
  }
  windows.write(sink);
  for (Count component = 0; component < tracking.windows[0].components.size(); ++component) {
    sink(fmt::format("\nComponent {}\n", component + 1));
    TextTable history("l");
    for (auto& row : history_of(result, component)) history.add(std::move(row));
    history.write(sink);
  }
  sink(fmt::format("\n{}\n", printable(bad_windows(result))));
  if (!tracking.outliers.empty()) {
    sink(fmt::format("{}\n\n", kAboutOutliers));
    write_outlier_rows(sink, cell_rows(modes, tracking.outliers));
    sink("\n");
  }
  TextTable worst("l");
  worst.add({"mode", "largest shares of the error"});
  for (Mode mode = 0; mode < modes.size(); ++mode)
    worst.add({modes[mode].name(), loadings_text(modes[mode], tracking.worst[mode])});
  worst.write(sink);
}

void write_page(const Sink& sink, const LabelledTracking& result) {
  const auto& [modes, over, options, tracking] = result;
  const std::vector<Window>& windows = tracking.windows;
  const Count components = windows[0].components.size();
  Page page(fmt::format("{}, window by window", fmt::join(names_of(modes), " × ")));
  page.paragraph(fmt::format("{} of {} along {}. {}", counted(windows.size(), "window"),
                             options.window, modes[over].name(), bad_windows(result)));
  if (!tracking.outliers.empty()) {
    page.paragraph(kAboutOutliers);
    page.table(cell_rows(modes, tracking.outliers), modes.size());
  }
  for (Count component = 0; component < components; ++component) {
    page.heading(fmt::format("Component {}", component + 1));
    page.table(history_of(result, component), modes.size());
  }
  page.heading("How the components change");
  page.paragraph(
      "A drift of 0 means the same labels as before, and one of 1 means none in common.");
  LineChart chart{.x_title = "first " + modes[over].name() + " of the window",
                  .y_title = "fit",
                  .series = {series_of("", windows, &Window::fit)}};
  for (const Window& window : windows) chart.x_labels.push_back(first_label(result, window));
  const std::string fits = chart.markup();
  const auto add_chart = [&](const char* caption, const char* y_title,
                             double TrackedComponent::*field) {
    chart.y_title = y_title;
    chart.series.clear();
    for (Count r = 0; r < std::min(components, kSeriesColours); ++r)
      chart.series.push_back(
          series_of(fmt::format("component {}", r + 1), windows,
                    [&](const Window& window) { return window.components[r].*field; }));
    page.figure(caption, chart.markup());
  };
  add_chart("Weight of each component", "weight", &TrackedComponent::weight);
  add_chart("Drift from the window before", "drift", &TrackedComponent::drift);
  add_chart("Drift from the first window", "drift", &TrackedComponent::drift_from_start);
  page.heading("What fits worst");
  page.paragraph("Each label's share of the error, over all windows.");
  for (Mode mode = 0; mode < modes.size(); ++mode)
    page.figure(modes[mode].name(),
                loadings_chart(modes[mode], tracking.worst[mode], Scores::percentages));
  page.heading("Method");
  page.paragraph(fmt::format("Each window was fitted by {} at rank {}. A fit of 1 would be exact.",
                             options.decomposition.method,
                             fmt::join(options.decomposition.ranks, ",")));
  page.figure("Fit of each window", fits);
  sink(page.html());
}

}  // namespace cubesvd
