#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <numeric>

#include "cubesvd/data/text.hpp"
#include "cubesvd/decomp/cp_diagnosis.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "reports/loadings.hpp"
#include "reports/pages/heat_map.hpp"
#include "reports/pages/html.hpp"
#include "reports/pages/line_chart.hpp"
#include "reports/summary.hpp"

namespace cubesvd {
namespace {

constexpr Count kMostHeatMapSide = 12;

Series numbered(std::string name, std::span<const double> values) {
  Series series{std::move(name)};
  for (const double value : values)
    series.points.push_back({static_cast<double>(series.points.size() + 1), value});
  return series;
}

// The fit of the model cut to each equal rank.
std::vector<double> fits_by_rank(const Decomposition& result) {
  const DenseTensor& core = result.tucker().core();
  std::vector fits(std::ranges::max(core.shape()), 0.0);
  Shape cell(core.order(), 0);
  for (const double value : core.values()) {
    fits[std::ranges::max(cell)] += result.norm() > 0 ? std::pow(value / result.norm(), 2) : 1;
    next_cell(cell, core.shape());
  }
  std::partial_sum(fits.begin(), fits.end(), fits.begin());
  for (double& fit : fits) fit = 1 - std::sqrt(std::max(0.0, 1 - fit));
  return fits;
}

void add_curves(Page& page, const Model& model) {
  const Decomposition& result = *model.decomposition;
  LineChart values{
      .x_title = "component", .y_title = std::string(result.terms().value), .size = {600, 280}};
  const bool is_one_curve = result.has_joint_components();
  for (Mode mode = 0; mode < (is_one_curve ? 1 : result.order()); ++mode)
    values.series.push_back(
        numbered(is_one_curve ? "" : model.modes[mode].name(), result.singular_values()[mode]));
  page.figure(static_cast<char>(std::toupper(values.y_title[0])) + values.y_title.substr(1) + 's',
              values.svg());

  if (!model.fits.empty()) {
    page.figure(
        "Fit after each sweep",
        LineChart{"sweep", "fit", {numbered("", model.fits)}, {}, false, values.size}.svg());
  } else if (result.form() == Form::tucker) {
    page.figure(
        "Fit at each rank",
        LineChart{"rank", "fit", {numbered("", fits_by_rank(result))}, {}, true, values.size}
            .svg());
  }
}

template <class Value>
Matrix corner(Count rows, Count columns, const Value& value) {
  Matrix cells(std::min(rows, kMostHeatMapSide), std::min(columns, kMostHeatMapSide));
  for (Index i = 0; i < cells.rows(); ++i) {
    for (Index j = 0; j < cells.columns(); ++j) cells(i, j) = value(i, j);
  }
  return cells;
}

void add_core(Page& page, const Model& model, const TuckerModel& form) {
  constexpr Index kMostSlices = 3;
  const DenseTensor& core = form.core();
  page.heading("Core");
  page.paragraph("How strongly the leading components of the modes go together.");
  Shape cell(core.order(), 0);
  for (Index slice = 0; slice < (core.order() == 2 ? 1 : std::min(core.shape()[2], kMostSlices));
       ++slice) {
    std::vector<std::string> at;
    for (Mode mode = 2; mode < core.order(); ++mode)
      at.push_back(fmt::format("{} component {}", model.modes[mode].name(),
                               (cell[mode] = mode == 2 ? slice : 0) + 1));
    const Matrix cells = corner(core.shape()[0], core.shape()[1], [&](Index i, Index j) {
      cell[0] = i;
      cell[1] = j;
      return core.at(cell);
    });
    page.figure(fmt::format("{}", fmt::join(at, ", ")),
                HeatMap{model.modes[1].name(), model.modes[0].name(), cells,
                        largest_magnitude(core.values())}
                    .svg());
  }
}

void add_core(Page& page, const Model& /*model*/, const CpModel& form) {
  if (form.rank() == 1) return;
  const Matrix cosines = congruences(form);
  page.heading("Overlap of the components");
  page.paragraph(
      "The core of a CP model is the diagonal of its weights. These are the cosines between its "
      "components: a pair near -1 mostly cancels.");
  page.figure("",
              HeatMap{"component", "component", corner(form.rank(), form.rank(), cosines)}.svg());
}

std::string line_of(const Vocabulary& labels, const Matrix& factor, Index component, Point size) {
  const bool is_numeric =
      labels.details().names.empty() && std::ranges::all_of(labels.labels(), is_finite_number);
  LineChart chart{labels.name(), "loading",
                  {Series{}},    is_numeric ? std::vector<std::string>{} : labels.all_shown(),
                  true,          size};
  for (Index i = 0; i < labels.size(); ++i)
    chart.series[0].points.push_back(
        {is_numeric ? to_number(labels.label(i)).value_or(0) : i, factor(i, component)});
  return chart.svg();
}

void add_component(Page& page, const Components& components, Index component) {
  const Model& model = components.model;
  const Decomposition& result = *model.decomposition;
  page.heading(
      fmt::format("Component {}{}", component + 1,
                  result.has_joint_components()
                      ? fmt::format(", weight {:.4g}", result.singular_values()[0][component])
                      : ""));
  const Point size{result.order() == 2 ? 600.0 : 400.0, 220};
  for (Mode mode = 0; mode < result.order(); ++mode) {
    const Vocabulary& labels = model.modes[mode];
    if (component >= components.top[mode].size()) continue;
    page.figure(labels.name(),
                components.is_ordered[mode]
                    ? line_of(labels, result.factor(mode), component, size)
                    : loadings_chart(labels, components.top[mode][component], size.x));
  }
}

}  // namespace

void write_page(const Sink& sink, const Components& components) {
  const Model& model = components.model;
  Page page(fmt::format("{}", fmt::join(names_of(model.modes), " × ")));
  for (const std::string& line : summary_lines(model)) page.paragraph(line);
  add_curves(page, model);
  for (Index component = 0; component < components.listed(); ++component)
    add_component(page, components, component);
  if (const Index rank = std::ranges::max(model.decomposition->ranks()); components.listed() < rank)
    page.paragraph(fmt::format("These are {} of {} components.", components.listed(), rank));
  model.decomposition->visit([&](const auto& form) { add_core(page, model, form); });
  sink(page.html());
}

}  // namespace cubesvd
