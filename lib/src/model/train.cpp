#include "cubesvd/base/error.hpp"
#include "cubesvd/base/stopwatch.hpp"
#include "cubesvd/data/filters.hpp"
#include "cubesvd/eval/rank_search.hpp"
#include "cubesvd/model/model.hpp"
#include "cubesvd/rank/training.hpp"
#include "rank/table_rows.hpp"

namespace cubesvd {

InputOptions suited_to(const RecommenderOptions& training, InputOptions reading) {
  ColumnOptions& columns = reading.columns;
  columns.are_taggings = training.predicted.empty();
  const Count named_modes = columns.modes.size() + columns.words.size() + columns.lists.size();
  if (columns.are_taggings && !columns.modes.empty() && named_modes == 2)
    throw InvalidArgument(
        "taggings have three modes; for another table, name a column with `predict`");
  reading.needs_counts = !columns.are_taggings;
  // A tagging has only its latest time, so its rows are not needed.
  reading.keeps_events = !columns.are_taggings && columns.time;
  return reading;
}

Result<Model> train(const Dataset& data, const RecommenderOptions& options,
                    const Context& context) {
  require_valid(options);
  require_trainable(data);
  if (std::holds_alternative<DenseTensor>(data.tensor()))
    return train(as_sparse(data, context), options, context);

  const Stopwatch stopwatch;
  RecommenderOptions settled = options;
  const Report search = settle_ranks(data, settled, SplitKind::random, context).report;
  auto [engine, report] = train_engine(data, settled, Purpose::serving, context);
  report.notices.insert(report.notices.begin(), search.notices.begin(), search.notices.end());

  const TrainedTable& table = engine.table();
  const std::string_view own_decomposition = decomposition_for(options.method);
  Model model{
      .method = options.method,
      .options = settings_of(settled),
      .modes = data.modes(),
      .entries = data.values().size(),
      .decomposition = table.learned.decomposition,
      .engine = engine,
      .fits = report.fits,
      .decomposition_method = std::string(own_decomposition.empty() ? "hosvd" : own_decomposition),
      .schema = data.schema(),
      .usage = usage_of(*table.rows.cells, table.rows.roles.users, context)};
  if (options.validation_rows) model.schema.sources.add(options.validation_rows->schema().sources);
  report.seconds = stopwatch.seconds();
  return {std::move(model), std::move(report)};
}

}  // namespace cubesvd
