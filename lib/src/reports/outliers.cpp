#include "reports/outliers.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cubesvd/reports/text_table.hpp"

namespace cubesvd {
namespace {

std::vector<std::string> labels_of(const Vocabularies& modes, const Shape& cell) {
  std::vector<std::string> labels;
  for (Mode mode = 0; mode < modes.size(); ++mode) labels.push_back(modes[mode].shown(cell[mode]));
  return labels;
}

template <class Outlier>
void add_numbers(std::vector<std::string>& row, const Outlier& outlier) {
  // Large values are printed in full, since the general format would give them an exponent.
  const auto rounded = [](double value, int digits) {
    return std::abs(value) >= 1000 && std::abs(value) < 1e15
               ? fmt::format("{:.0f}", value)
               : fmt::format("{:.{}g}", value, digits);
  };
  row.insert(row.end(),
             {rounded(outlier.value, 5), rounded(outlier.expected, 4), rounded(outlier.score, 3)});
}

bool counts_events(const LabelledOutliers& result) {
  return method_named(result.outliers.method).objective->counts_events;
}

Rows slice_rows(const LabelledOutliers& result) {
  const auto& [modes, unit_mode, outliers] = result;
  Rows rows{{"mode", "label", counts_events(result) ? "total" : "mean", "expected", "score"}};
  if (unit_mode) rows[0].insert(rows[0].begin() + 2, "worst " + modes[*unit_mode].name());
  for (const OutlyingSlice& slice : outliers.slices) {
    rows.push_back({modes[slice.mode].name(), modes[slice.mode].shown(slice.index)});
    if (unit_mode && slice.unit) rows.back().push_back(modes[*unit_mode].shown(*slice.unit));
    add_numbers(rows.back(), slice);
  }
  return rows;
}

std::string about_cells(const Outliers& outliers) {
  const bool stands_out = !outliers.cells.empty() && outliers.cells[0].score >= kPlainOutlierScore;
  return fmt::format("{}. A score of 5 is five times the usual error.",
                     stands_out ? "The cells that the rest of the data explains worst"
                                : "No cell stands out; these fit worst");
}

constexpr std::string_view kAboutSlices =
    "The labels that it explains worst. A score of 1 is the error of an ordinary label.";

}  // namespace

Json cells_json(const Vocabularies& modes, std::span<const OutlyingCell> cells) {
  Json json = Json::array();
  for (const auto& [cell, value, expected, score] : cells)
    json.push_back({{"labels", labels_of(modes, cell)},
                    {"value", value},
                    {"expected", expected},
                    {"score", score}});
  return json;
}

Rows cell_rows(const Vocabularies& modes, std::span<const OutlyingCell> cells) {
  Rows rows{names_of(modes)};
  rows[0].insert(rows[0].end(), {"value", "expected", "score"});
  for (const OutlyingCell& one : cells)
    add_numbers(rows.emplace_back(labels_of(modes, one.cell)), one);
  return rows;
}

void write_outlier_rows(const Sink& sink, const Rows& rows) {
  constexpr Count kNumberColumns = 3;
  TextTable table(std::string(rows[0].size() - kNumberColumns, 'l') + 'r');
  for (const auto& row : rows) table.add(row);
  table.write(sink);
}

void write_json(const Sink& sink, const LabelledOutliers& result) {
  const auto& [modes, unit_mode, outliers] = result;
  Json slices = Json::array();
  for (const OutlyingSlice& slice : outliers.slices) {
    slices.push_back({{"mode", modes[slice.mode].name()},
                      {"labels", Json::array({modes[slice.mode].shown(slice.index)})},
                      {"value", slice.value},
                      {"expected", slice.expected},
                      {"score", slice.score}});
    if (unit_mode && slice.unit) slices.back()["unit"] = modes[*unit_mode].shown(*slice.unit);
  }
  write_line(sink, {{"modes", names_of(modes)},
                    {"method", outliers.method},
                    {"rank", outliers.ranks},
                    {"cells", cells_json(modes, outliers.cells)},
                    {"slices", std::move(slices)}});
}

void write_text(const Sink& sink, const LabelledOutliers& result) {
  sink(fmt::format("{}\n\n", about_cells(result.outliers)));
  write_outlier_rows(sink, cell_rows(result.modes, result.outliers.cells));
  if (result.outliers.slices.empty()) return;
  sink(fmt::format("\n{}\n\n", kAboutSlices));
  write_outlier_rows(sink, slice_rows(result));
}

void write_page(const Sink& sink, const LabelledOutliers& result) {
  Page page(fmt::format("Outliers in {}", fmt::join(names_of(result.modes), " × ")));
  page.paragraph(about_cells(result.outliers));
  page.table(cell_rows(result.modes, result.outliers.cells), result.modes.size());
  if (!result.outliers.slices.empty()) {
    page.heading("Labels");
    page.paragraph(kAboutSlices);
    page.table(slice_rows(result), result.unit_mode ? 3 : 2);
  }
  page.heading("Method");
  page.paragraph(fmt::format(
      "Each expected value comes from a {} model of rank {} that was fitted without that cell.",
      result.outliers.method, std::ranges::max(result.outliers.ranks)));
  sink(page.html());
}

}  // namespace cubesvd
