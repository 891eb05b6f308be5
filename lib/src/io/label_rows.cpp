#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "io/columns/cells.hpp"
#include "io/read_for_model.hpp"
#include "io/tables/table_source.hpp"

namespace cubesvd {

namespace {

bool lacks_a_period(const BatchSource& source, const Vocabularies& modes) {
  return std::ranges::any_of(modes, [&](const Vocabulary& mode) {
    return mode.spec().period &&
           std::ranges::none_of(source.columns(), [&](const std::string& name) {
             return same_name(name, mode.name());
           });
  });
}

}  // namespace

Result<LabelRows> read_label_rows(const Input& input, const ModelColumns& model,
                                  const InputOptions& options, const Context& context) {
  std::unique_ptr<TableSource> table;
  if (input.source == nullptr) {
    if (input.paths.size() != 1) throw InvalidArgument("a batch is one table");
    table = open_table(input.paths[0], options, header_test(options, &model), context);
  }
  BatchSource& source = table ? *table : *input.source;
  const Mode order = model.modes.size();
  ColumnPlan plan;
  // The header names the modes, whatever the model's own input looked like. But one column of times
  // may serve for all of its bins.
  const Schema bins = lacks_a_period(source, model.modes) ? model.schema : Schema{};
  ModelColumns{model.modes, bins, model.are_taggings}.match(
      source, order, find_columns(source, options.columns.modes), true, plan);
  for (Count i = bins.columns ? bins.columns->modes.size() : 0; i-- > 0;) {
    const auto units =
        std::ranges::count(bins.columns->bins, bins.columns->modes[i], &BinnedColumn::column);
    if (units > 1)
      plan.labels.insert(plan.labels.begin() + static_cast<std::ptrdiff_t>(i), units - 1,
                         Count{plan.labels[i]});
  }
  std::vector<ColumnRequest> requests;
  requests.reserve(order);
  for (const Count column : plan.labels) requests.push_back({column});

  std::vector<LabelTable> distinct(order);
  LabelRows rows{{}, Entries(order)};
  std::string scratch;
  for (ColumnBatch batch; (batch = checked_batch(source, requests)).rows > 0;) {
    rows.cells.values.resize(rows.cells.size() + batch.rows, 0.0);
    context.require_memory(3 * entries_memory(order, rows.cells.size()), "reading the batch");
    for (Mode mode = 0; mode < order; ++mode) {
      for (Count row = 0; row < batch.rows; ++row)
        rows.cells.coordinates[mode].push_back(
            distinct[mode].intern(normalize_label(cell_text(batch.columns[mode], row, scratch))));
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
