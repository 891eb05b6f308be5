#include "cubesvd/tasks/reconstruct.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "cubesvd/data/value_scale.hpp"
#include "data/matching.hpp"
#include "io/read_for_model.hpp"
#include "io/times/periods.hpp"
#include "io/times/time_parser.hpp"
#include "model/filled_values.hpp"

namespace cubesvd {
namespace {

std::optional<Index> find_period(const Model& model, Mode mode, std::string_view text) {
  const Vocabulary& periods = model.modes[mode];
  const std::optional<TimeUnit> unit = periods.spec().period;
  if (!unit || !model.schema.columns) return std::nullopt;
  const TimeParser times(*model.schema.columns);
  if (const auto time = times.lone_time(trim(text)))
    return periods.find_label(period_of(times.zone().clock_time(*time), *unit));
  // A number may be spelt differently from its label, such as "09" for the hour 9.
  const auto number = to_number(trim(text));
  return number ? periods.find_label(fmt::to_string(*number)) : std::nullopt;
}

Selection select_part(const Model& model, const std::vector<std::string>& at, Report& report) {
  const Vocabularies& modes = model.modes;
  if (!at.empty() && at.size() != modes.size()) {
    throw InvalidArgument(
        fmt::format("`at` takes {} labels ({}), not {}; put a label with a comma in double quotes",
                    modes.size(), fmt::join(names_of(modes), ","), at.size()));
  }
  Selection selection(modes.size());
  for (Mode mode = 0; mode < at.size(); ++mode) {
    selection[mode] = modes[mode].find(at[mode]);
    // No label is empty, so an empty text selects the whole mode even if ":" is a label.
    if (!selection[mode] && (at[mode].empty() || at[mode] == ":")) continue;
    if (!selection[mode]) selection[mode] = find_period(model, mode, at[mode]);
    if (!selection[mode]) throw UnknownLabel(modes[mode].describe_unknown(at[mode]));
    if (auto doubt = modes[mode].describe_doubt(at[mode]))
      report.notices.push_back(std::move(*doubt));
  }
  return selection;
}

// A model of missing cells has an answer for one cell even if a label is unknown.
bool is_cell_to_fill_in(const Model& model, const std::vector<std::string>& at) {
  if (at.size() != model.modes.size()) return false;
  bool has_unknown = false;
  for (Mode mode = 0; mode < at.size(); ++mode) {
    if (at[mode].empty() || at[mode] == ":") return false;
    has_unknown = has_unknown || !model.modes[mode].find(at[mode]);
  }
  return has_unknown && model.schema.missing == Missing::ignore;
}

// The scale that converts the model's values to `units`, or nothing if they need no conversion.
std::optional<ValueScale> scale_to_undo(const Model& model, const Vocabularies& modes, Units units,
                                        Report& report) {
  if (units == Units::model) return std::nullopt;
  if (!model.schema.is_recorded) {
    report.notices.emplace_back(
        "the model was saved in format 1, so these values keep any weights and standardising that "
        "it had; make it again to have them in your units");
    return std::nullopt;
  }
  const ValueScale scale(model.schema.weight, modes);
  return scale.is_identity() ? std::nullopt : std::optional(scale);
}

void notify_lost_values(std::span<const double> values, Report& report) {
  if (const Count lost =
          std::ranges::count_if(values, [](double value) { return std::isnan(value); })) {
    report.notices.push_back(
        fmt::format("{} no value: tf-idf gives a term that is in every document the weight 0, so "
                    "the model holds nothing of it",
                    counted(lost, "cell has", "cells have")));
  }
}

// Each mode gets one more factor row, which is the mean of the others.
Decomposition with_average_rows(const Decomposition& model) {
  std::vector<Matrix> factors;
  for (const Matrix& known : model.factors()) {
    Matrix& factor = factors.emplace_back(known.rows() + 1, known.columns());
    std::ranges::copy(known.values(), factor.values().begin());
    std::ranges::copy(average_row(known), factor.row(known.rows()).begin());
  }
  return model.with_factors(std::move(factors));
}

// Converts the cells to the model's indices. An unknown label gets the index of the average row,
// which is one past the last label.
Entries place_cells(const Model& model, const CellValues& rows, Report& report) {
  Entries cells = rows.cells;
  std::vector is_unknown(cells.size(), false);
  std::string example;
  for (Mode mode = 0; mode < model.modes.size(); ++mode) {
    const Vocabulary& known = model.modes[mode];
    auto places = report.take(match_labels(known, rows.asked[mode]));
    for (Index i = 0; i < places.size(); ++i) {
      if (!places[i]) places[i] = find_period(model, mode, rows.asked[mode].label(i));
      if (!places[i] && example.empty())
        example = fmt::format("the {} {}", known.name(), in_quotes(rows.asked[mode].label(i)));
    }
    for (Count row = 0; row < cells.coordinates[mode].size(); ++row) {
      Index& index = cells.coordinates[mode][row];
      if (!places[index]) is_unknown[row] = true;
      index = places[index].value_or(known.size());
    }
  }
  if (const Count unknown = std::ranges::count(is_unknown, true)) {
    report.notices.push_back(
        fmt::format("{} an unknown label, such as {}; an average label stands in for each",
                    counted(unknown, "row has", "rows have"), example));
  }
  return cells;
}

}  // namespace

Result<Reconstruction> reconstruct(const Model& model, const std::vector<std::string>& at,
                                   Units units, const Context& context) {
  if (is_cell_to_fill_in(model, at)) {
    CellValues cell{{}, Entries(at.size())};
    for (Mode mode = 0; mode < at.size(); ++mode)
      cell.asked.emplace_back(ModeSpec{model.modes[mode].name()}, std::vector{at[mode]});
    cell.cells.add(Shape(at.size(), 0), 0);
    auto [filled, report] = reconstruct_cells(model, std::move(cell), units);
    return {{{}, DenseTensor({}, filled.cells.values)}, std::move(report)};
  }
  Report report;
  const Selection selection = select_part(model, at, report);
  Reconstruction part{{}, reconstruct(*model.decomposition, selection, context)};
  for (double& value : part.values.values()) value = keep_on_scale(model, value);
  for (Mode mode = 0; mode < selection.size(); ++mode) {
    if (!selection[mode]) part.modes.push_back(model.modes[mode]);
  }
  if (const auto scale = scale_to_undo(model, model.modes, units, report)) {
    Shape place(part.modes.size(), 0);
    Shape cell(selection.size());
    for (double& value : part.values.values()) {
      Count whole_modes = 0;
      for (Mode mode = 0; mode < cell.size(); ++mode) {
        cell[mode] = selection[mode] ? *selection[mode] : place[whole_modes];
        if (!selection[mode]) ++whole_modes;
      }
      value = scale->to_user_units(cell, value);
      next_cell(place, part.values.shape());
    }
    notify_lost_values(part.values.values(), report);
  }
  return {std::move(part), std::move(report)};
}

Result<CellValues> reconstruct_cells(const Model& model, CellValues rows, Units units) {
  if (rows.asked.size() != model.modes.size())
    throw InvalidArgument("the cells must have as many modes as the model");
  Report report;
  const Entries cells = place_cells(model, rows, report);
  const Vocabularies modes = with_average_scales(model.modes);
  std::vector<double> values = values_at(with_average_rows(*model.decomposition), cells);
  for (double& value : values) value = keep_on_scale(model, value);
  const auto scale = scale_to_undo(model, modes, units, report);
  Shape cell(modes.size());
  for (Count row = 0; row < values.size(); ++row) {
    cells.read_cell(row, cell);
    rows.cells.values[row] = scale ? scale->to_user_units(cell, values[row]) : values[row];
  }
  notify_lost_values(rows.cells.values, report);
  return {std::move(rows), std::move(report)};
}

Result<CellValues> reconstruct_batch(const Model& model, const Input& input,
                                     const InputOptions& reading, Units units,
                                     const Context& context) {
  auto [rows, report] =
      read_label_rows(input, {model.modes, model.schema, model.holds_taggings()}, reading, context);
  CellValues values =
      report.take(reconstruct_cells(model, {std::move(rows.texts), std::move(rows.cells)}, units));
  return {std::move(values), std::move(report)};
}

}  // namespace cubesvd
