#include "reports/model_diagnostics.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <numeric>

#include "cubesvd/decomp/cp_diagnosis.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "reports/pages/heat_map.hpp"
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

// The fit of a Tucker model truncated to rank r in every mode, for each r from 1. A core cell adds
// its share of the squared norm to all ranks above its largest coordinate.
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
  LineChart values{.x_title = "component", .y_title = std::string(result.terms().value)};
  const bool is_one_curve = result.has_joint_components();
  for (Mode mode = 0; mode < (is_one_curve ? 1 : result.order()); ++mode)
    values.series.push_back(
        numbered(is_one_curve ? "" : model.modes[mode].name(), result.singular_values()[mode]));
  if (std::ranges::max(result.ranks()) > 1) {
    std::string caption = values.y_title + 's';
    caption[0] = static_cast<char>(std::toupper(caption[0]));
    page.figure(caption, values.markup());
  }

  if (!model.fits.empty()) {
    page.figure("Fit after each sweep",
                LineChart{"sweep", "fit", {numbered("", model.fits)}, {}, false}.markup());
  } else if (result.form() == Form::tucker) {
    page.figure("Fit at each rank",
                LineChart{"rank", "fit", {numbered("", fits_by_rank(result))}, {}, true}.markup());
  }
}

// The top left corner of the matrix `value(i, j)`, as large as a heat map may be.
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
  // The core of a matrix only repeats its singular values.
  if (core.order() == 2) return;
  page.heading("Core");
  page.paragraph("How strongly the leading components of the modes go together.");
  Shape cell(core.order(), 0);
  for (Index slice = 0; slice < std::min(core.shape()[2], kMostSlices); ++slice) {
    std::vector<std::string> at;
    // The slices run along the third mode. Any later mode stays at its first component.
    cell[2] = slice;
    for (Mode mode = 2; mode < core.order(); ++mode)
      at.push_back(fmt::format("{} component {}", model.modes[mode].name(), cell[mode] + 1));
    const Matrix cells = corner(core.shape()[0], core.shape()[1], [&](Index i, Index j) {
      cell[0] = i;
      cell[1] = j;
      return core.at(cell);
    });
    page.figure(fmt::format("{}", fmt::join(at, ", ")),
                HeatMap{model.modes[1].name(), model.modes[0].name(), cells,
                        largest_magnitude(core.values())}
                    .markup());
  }
}

void add_core(Page& page, const Model& model, const CpModel& form) {
  if (form.rank() == 1 || !has_cp_diagnosis(model)) return;
  const Matrix cosines = congruences(form);
  page.heading("Overlap of the components");
  page.paragraph(
      "The core of a CP model is the diagonal of its weights. These are the cosines between its "
      "components: a pair near -1 mostly cancels.");
  page.figure(
      "", HeatMap{"component", "component", corner(form.rank(), form.rank(), cosines)}.markup());
}

}  // namespace

void add_diagnostics(Page& page, const Model& model) {
  const std::vector<std::string> trust = trust_lines(model);
  if (!trust.empty() || !model.rank_curve.empty()) page.heading("How far to trust it");
  for (const std::string& line : trust) page.sentence(line);
  if (!model.rank_curve.empty()) {
    LineChart chart{"rank", "error on held-out data", {Series{}}, {}, false};
    for (const auto [rank, error] : model.rank_curve)
      chart.series[0].points.push_back({static_cast<double>(rank), error});
    page.figure("The lowest rank that does about as well as any was chosen", chart.markup());
  }
  page.heading("Solver details");
  for (const std::string& line : summary_lines(model)) page.paragraph(line);
  for (const std::string& line : diagnostic_lines(model)) page.paragraph(line);
  add_curves(page, model);
  model.decomposition->visit([&](const auto& form) { add_core(page, model, form); });
}

}  // namespace cubesvd
