#include "model_page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/heat_map.hpp"
#include "common/html.hpp"
#include "common/line_chart.hpp"
#include "common/summary.hpp"
#include "cubesvd/analysis/components.hpp"
#include "cubesvd/data/roles.hpp"
#include "cubesvd/data/text.hpp"
#include "cubesvd/decomp/cp_diagnosis.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "loadings.hpp"

namespace cubesvd::app {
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
  LineChart values{.x_title = "component",
                   .y_title = result.is_cp() ? "weight" : "singular value",
                   .size = {600, 280}};
  const bool is_one_curve = result.is_cp() || result.order() == 2;
  for (Mode mode = 0; mode < (is_one_curve ? 1 : result.order()); ++mode)
    values.series.push_back(
        numbered(is_one_curve ? "" : model.modes[mode].name(), result.singular_values()[mode]));
  page.figure(result.is_cp() ? "Weights" : "Singular values", values.svg());
  if (!model.fits.empty()) {
    page.figure(
        "Fit after each sweep",
        LineChart{"sweep", "fit", {numbered("", model.fits)}, {}, false, values.size}.svg());
  } else if (!result.is_cp()) {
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

void add_core(Page& page, const Model& model) {
  constexpr Index kMostSlices = 3;
  const DenseTensor& core = model.decomposition->tucker().core();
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

void add_congruences(Page& page, const CpModel& model) {
  const Matrix cosines = congruences(model);
  page.heading("Overlap of the components");
  page.paragraph(
      "The core of a CP model is the diagonal of its weights. These are the cosines between its "
      "components: a pair near -1 mostly cancels.");
  page.figure("",
              HeatMap{"component", "component", corner(model.rank(), model.rank(), cosines)}.svg());
}

// Whether neighbouring rows are alike, as along a wavelength and not along ids.
bool is_smooth(const Matrix& factor) {
  double mean = 0;
  for (Count i = 0; i < factor.rows(); ++i)
    mean += factor(i, 0) / static_cast<double>(factor.rows());
  double steps = 0;
  double spread = 0;
  for (Count i = 1; i < factor.rows(); ++i) {
    steps += std::pow(factor(i, 0) - factor(i - 1, 0), 2);
    spread += std::pow(factor(i, 0) - mean, 2);
  }
  return steps < spread;
}

bool is_number(const std::string& label) { return std::isfinite(to_number(label).value_or(NAN)); }

bool is_ordered(const Vocabulary& labels, const Matrix& factor) {
  if (labels.size() < 3 || !labels.details().names.empty()) return false;
  return std::ranges::all_of(labels.labels(), is_iso_date) ||
         (std::ranges::all_of(labels.labels(), is_number) &&
          (role_of(labels.name()) == Role::time || is_smooth(factor)));
}

std::string line_of(const Vocabulary& labels, const Matrix& factor, Index component, Point size) {
  const bool is_numeric =
      labels.details().names.empty() && std::ranges::all_of(labels.labels(), is_number);
  LineChart chart{labels.name(), "loading",
                  {Series{}},    is_numeric ? std::vector<std::string>{} : labels.all_shown(),
                  true,          size};
  for (Index i = 0; i < labels.size(); ++i)
    chart.series[0].points.push_back(
        {is_numeric ? to_number(labels.label(i)).value_or(0) : i, factor(i, component)});
  return chart.svg();
}

void add_component(Page& page, const Model& model, Index component,
                   const ModelPageOptions& options) {
  const Decomposition& result = *model.decomposition;
  const bool has_one_weight = result.is_cp() || result.order() == 2;
  page.heading(fmt::format(
      "Component {}{}", component + 1,
      has_one_weight ? fmt::format(", weight {:.4g}", result.singular_values()[0][component])
                     : ""));
  const Point size{result.order() == 2 ? 600.0 : 400.0, 220};
  for (Mode mode = 0; mode < result.order(); ++mode) {
    const Matrix& factor = result.factor(mode);
    const Vocabulary& labels = model.modes[mode];
    if (component >= factor.columns()) continue;
    const bool is_line = std::ranges::count(options.lines, mode) > 0 || is_ordered(labels, factor);
    page.figure(
        labels.name(),
        is_line ? line_of(labels, factor, component, size)
                : loadings_chart(labels, top_loadings(factor, component, options.labels), size.x));
  }
}

}  // namespace

std::string model_page(const Model& model, const ModelPageOptions& options) {
  const Decomposition& result = *model.decomposition;
  Page page(fmt::format("{}", fmt::join(names_of(model.modes), " × ")));
  for (const std::string& line : summary_lines(model)) page.paragraph(line);
  add_curves(page, model);
  const Index rank = std::ranges::max(result.ranks());
  for (Index component = 0; component < std::min<Count>(options.components, rank); ++component)
    add_component(page, model, component, options);
  if (options.components < rank)
    page.paragraph(fmt::format("These are {} of {} components.", options.components, rank));
  if (!result.is_cp()) {
    add_core(page, model);
  } else if (rank > 1) {
    add_congruences(page, result.cp());
  }
  return page.html();
}

}  // namespace cubesvd::app
