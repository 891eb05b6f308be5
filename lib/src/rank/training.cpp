#include "cubesvd/rank/training.hpp"

#include "base/parallel.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/base/stopwatch.hpp"
#include "rank/learning/factors.hpp"
#include "rank/learning/rankers.hpp"
#include "rank/methods.hpp"
#include "rank/ranker.hpp"
#include "rank/synonyms.hpp"
#include "rank/table_rows.hpp"

namespace cubesvd {

std::vector<Mode> ranked_modes(const Vocabularies& modes, const RecommenderOptions& options) {
  if (options.predicted.empty()) return {kTag};
  std::vector<Mode> ranked;
  for (const std::string& name : options.predicted) {
    const Mode mode = find_mode(modes, name);
    if (std::ranges::count(ranked, mode) == 0) ranked.push_back(mode);
  }
  return ranked;
}

Result<RankingEngine> train_engine(const Dataset& data, const RecommenderOptions& options,
                                   Purpose purpose, const Context& context) {
  const Stopwatch stopwatch;
  const RankingMethodRow& method = ranking_method(options.method);
  require_valid(options);
  if (options.searches_rank) throw InvalidArgument("`rank=auto` needs a split; call train");
  const ThreadScope threads(context);
  const std::vector<Mode> modes = ranked_modes(data.modes(), options);
  const Roles roles = roles_for(data, options);
  TrainedTable table{rows_to_learn(data, roles, context)};
  require_memory_to_index(*table.rows.cells, context);
  const TableIndex index(table.rows);

  // The decompositions alone use the values of taggings.
  const SparseTensor& values = roles.are_taggings ? data.sparse() : *table.rows.cells;
  Report report;
  if (!method.decomposition.empty()) {
    Result<Decomposition> factors =
        factors_to_score_by(values, method.decomposition, options.ranks, options.seed, context);
    table.learned.decomposition = std::make_shared<const Decomposition>(std::move(factors.value));
    report = std::move(factors.report);
  }

  const Parts nothing_earlier;
  const auto setup_for = [&](Mode mode) {
    return LearningSetup{index, mode, options.ranks, nothing_earlier, options.seed, context};
  };
  const bool is_auto = method.make_scorer == nullptr;
  if (is_auto) {
    report = train_rankers(index, data.modes(), modes, options, table, context);
  } else {
    for (const Mode mode : modes) {
      if (method.learn != nullptr) method.learn(setup_for(mode), table.learned);
      table.rankers[mode] = {options.method};
    }
  }

  if (purpose == Purpose::serving) {
    if (!table.learned.decomposition)
      table.learned.decomposition = default_hosvd(values, options.ranks, options.seed, context);
    if (is_auto && roles.are_taggings) {
      const Report items =
          train_rankers(index, data.modes(), std::array{kItem}, options, table, context);
      report.notices.insert(report.notices.end(), items.notices.begin(), items.notices.end());
    }
    learn_label_vectors(setup_for(modes.front()), table.learned);
  }
  RankingEngine engine(std::move(table), index);
  if (purpose == Purpose::serving) engine.prepare(context);
  // This builds the scorers while all threads are free to help.
  std::ignore = engine.index();
  report.seconds = stopwatch.seconds();
  return {std::move(engine), std::move(report)};
}

RankingEngine extend(const TrainedTable& old, TableRows rows,
                     std::shared_ptr<const Decomposition> decomposition, const Context& context) {
  const Shape& old_shape = old.rows.cells->shape();
  if (!rows.cells || !std::ranges::equal(old_shape, rows.cells->shape(), std::less_equal{}))
    throw InvalidArgument("an extension must keep every label");
  require_memory_to_index(*rows.cells, context);
  const ThreadScope threads(context);
  TrainedTable table{std::move(rows), {{}, std::move(decomposition)}, old.rankers};
  const TableIndex index(table.rows);
  // The parts without rows for labels, such as the trees, stay as they are.
  for (const auto& [name, part] : old.learned.parts) {
    if (!part.label_mode) table.learned.parts[name] = part;
  }

  const Shape no_ranks;
  const auto setup_for = [&](Mode mode) {
    return LearningSetup{index, mode, no_ranks, old.learned.parts, kDefaultSeed, context};
  };
  for (const auto& [mode, layout] : table.rankers) {
    if (const auto learn = ranking_method(layout.method).learn)
      learn(setup_for(mode), table.learned);
    learn_signals(layout.signals, setup_for(mode), table.learned);
  }
  learn_label_vectors(setup_for(0), table.learned);
  RankingEngine engine(std::move(table), index);
  engine.prepare(context);
  return engine;
}

}  // namespace cubesvd
