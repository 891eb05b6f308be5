#include <algorithm>
#include <cmath>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "io/columns/cells.hpp"
#include "io/read_for_model.hpp"
#include "io/tables/open_table.hpp"
#include "io/times/periods.hpp"

namespace cubesvd {

namespace {

bool lacks_column_for_binned_mode(const BatchSource& source, const Vocabularies& modes) {
  return std::ranges::any_of(modes, [&](const Vocabulary& mode) {
    return mode.spec().period && !has_column(source, mode.name());
  });
}

// The text of a cell. A time with a zone that is to be binned is written in UTC with a "Z", because
// without a zone it would later be read as a local time in the model's zone.
std::string_view label_text_of_cell(const Column& column, Count row, ColumnUse use,
                                    std::string& scratch) {
  const auto* times = std::get_if<TimeColumn>(&column);
  if (use != ColumnUse::times || times == nullptr || !times->has_zone ||
      std::isnan(times->seconds[row]))
    return cell_text(column, row, scratch);
  scratch = utc_text(times->seconds[row]);
  return scratch;
}

}  // namespace

Result<LabelRows> read_label_rows(const Input& input, const ModelColumns& model,
                                  const InputOptions& options, const Context& context) {
  const OpenTable table(input, options,
                        input.paths.empty() ? HeaderTest{} : header_test(options, &model), context);
  BatchSource& source = table.rows();
  const Mode order = model.modes.size();
  ColumnPlan plan;
  // The header names the modes, whatever columns the model's own input had. The exception is that
  // one column of times may serve all modes that were binned from it, which needs the model's
  // schema.
  const Schema bins = lacks_column_for_binned_mode(source, model.modes) ? model.schema : Schema{};
  ModelColumns{model.modes, bins, model.are_taggings}.match(
      source, order, find_columns(source, options.columns.modes), true, plan);
  // Repeat such a column once for each of its modes. Going backwards keeps the positions valid.
  const Count column_count = bins.columns ? bins.columns->modes.size() : 0;
  for (Count i = column_count; i-- > 0;) {
    const auto units =
        std::ranges::count(bins.columns->bins, bins.columns->modes[i], &BinnedColumn::column);
    if (units <= 1) continue;
    const Count column = plan.labels[i];
    plan.labels.insert(plan.labels.begin() + static_cast<std::ptrdiff_t>(i), units - 1, column);
  }
  std::vector<ColumnRequest> requests;
  requests.reserve(order);
  for (Mode mode = 0; mode < order; ++mode)
    requests.push_back({plan.labels[mode],
                        model.modes[mode].spec().period ? ColumnUse::times : ColumnUse::labels});

  std::vector<LabelTable> distinct(order);
  LabelRows rows{{}, Entries(order)};
  std::string scratch;
  while (true) {
    const ColumnBatch batch = checked_batch(source, requests);
    if (batch.rows == 0) break;
    rows.cells.values.resize(rows.cells.size() + batch.rows, 0.0);
    context.require_memory(3 * entries_memory(order, rows.cells.size()), "reading the batch");
    for (Mode mode = 0; mode < order; ++mode) {
      for (Count row = 0; row < batch.rows; ++row) {
        const std::string_view text =
            label_text_of_cell(batch.columns[mode], row, requests[mode].use, scratch);
        rows.cells.coordinates[mode].push_back(distinct[mode].intern(normalize_label(text)));
      }
    }
  }
  for (Mode mode = 0; mode < order; ++mode) {
    std::vector<std::string> texts(distinct[mode].size());
    for (Index i = 0; i < texts.size(); ++i) texts[i] = distinct[mode][i];
    rows.texts.emplace_back(ModeSpec{model.modes[mode].name()}, std::move(texts));
  }
  std::ranges::move(source.notices(), std::back_inserter(plan.notices));
  return {std::move(rows), {.notices = std::move(plan.notices)}};
}

}  // namespace cubesvd
