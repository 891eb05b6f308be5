#include "cubesvd/rank/engine.hpp"

#include <cmath>

#include "base/parallel.hpp"
#include "cubesvd/base/error.hpp"
#include "rank/index/lazy.hpp"
#include "rank/methods.hpp"
#include "rank/ranker.hpp"
#include "rank/synonyms.hpp"
#include "rank/table_rows.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

ScorerPointer make_scorer(const RankerLayout& layout, const RankingSetup& setup) {
  const RankingMethodRow& method = ranking_method(layout.method);
  const Task task = task_of(setup.index.roles(), setup.mode);
  if (method.task.value_or(task) != task)
    throw InvalidArgument(layout.method + " cannot rank this mode");
  if (method.make_scorer == nullptr) return std::make_unique<Ranker>(layout, setup);
  return method.make_scorer(setup);
}

// The labels that may not be answers, ascending.
std::vector<Index> left_out_of(const QueryContext& context, bool repeats_known) {
  if (context.query.leaves_out_known && !repeats_known) return context.present;
  std::vector<Index> chosen = context.query.chosen;
  std::ranges::sort(chosen);
  return chosen;
}

}  // namespace

// All that a question reads. A write copies it, and the copy shares all that has not changed.
struct RankingEngine::State {
  State(const TrainedTable& table, TableIndex rows) : index(std::move(rows)) {
    for (const auto& [mode, layout] : table.rankers) {
      require_mode(index.shape(), mode);
      scorers[mode] = make_scorer(layout, {index, table.learned, mode, derived});
    }
  }

  [[nodiscard]] const Scorer& scorer(Mode mode) const {
    const auto found = scorers.find(mode);
    return found == scorers.end() ? counting_scorer() : *found->second;
  }

  TableIndex index;
  DerivedIndexes derived;
  std::map<Mode, std::shared_ptr<const Scorer>> scorers;
};

// The indexes of the trained table, which all revisions share.
struct RankingEngine::Indexes {
  [[nodiscard]] const TableIndex& index(const TrainedTable& table) const {
    return rows.get([&] { return TableIndex(table.rows); });
  }
  [[nodiscard]] const Synonyms& synonyms_of(const TrainedTable& table, Mode mode) const {
    return synonyms[mode].get([&] { return Synonyms(index(table), mode, table.learned.parts); });
  }

  Lazy<TableIndex> rows;
  Lazy<State> state;
  std::array<Lazy<Synonyms>, kMaxOrder> synonyms;
};

RankingEngine::RankingEngine(std::shared_ptr<const TrainedTable> table)
    : table_(std::move(table)), indexes_(std::make_shared<Indexes>()) {
  const TableRows& rows = table_->rows;
  if (!rows.cells || rows.cells->size() == 0 || std::ranges::min(rows.cells->values()) <= 0)
    throw InvalidArgument("ranking needs rows, with values above 0");
  const bool has_a_time_per_cell = !rows.events || rows.events->size() == rows.cells->size();
  if (rows.roles.are_taggings && (rows.cells->order() != 3 || !has_a_time_per_cell))
    throw InvalidArgument("taggings have three modes, and one time each");
}

RankingEngine::RankingEngine(TrainedTable table)
    : RankingEngine(std::make_shared<const TrainedTable>(std::move(table))) {}

RankingEngine::RankingEngine(TrainedTable table, const TableIndex& index)
    : RankingEngine(std::move(table)) {
  std::ignore = indexes_->rows.get([&] { return index; });
}

RankingEngine RankingEngine::without_indexes() const { return RankingEngine(table_); }

void RankingEngine::prepare(const Context& context) const {
  const SparseTensor& cells = *table_->rows.cells;
  require_memory_to_index(cells, context);
  const ThreadScope threads(context);
  indexes_->index(*table_).build_all();
  std::ignore = state();
  for_each_part(cells.order(),
                [&](Mode mode) { std::ignore = indexes_->synonyms_of(*table_, mode); });
}

const RankingEngine::State& RankingEngine::state() const {
  if (revised_) return *revised_;
  return indexes_->state.get([&] { return State(*table_, indexes_->index(*table_)); });
}

const TableIndex& RankingEngine::index() const { return state().index; }

bool RankingEngine::repeats_known(Mode mode) const {
  return is_trained_for(mode) && ranking_method(table_->rankers.at(mode).method).repeats_known;
}

Ranking RankingEngine::rank(const Query& query, Count count) const {
  const State& now = state();
  const QueryContext context(now.index, now.derived, query);
  const std::vector<Index> left_out = left_out_of(context, repeats_known(query.mode));
  TopAnswers top(context, left_out, std::min<Count>(count, now.index.shape()[query.mode]));
  now.scorer(query.mode).score(context, top);
  return std::move(top).ranking();
}

std::vector<double> RankingEngine::scores(const Query& query) const {
  const State& now = state();
  const QueryContext context(now.index, now.derived, query);
  const std::vector<Index> left_out = left_out_of(context, repeats_known(query.mode));
  std::vector<double> all(now.index.shape()[query.mode], -INFINITY);
  TopAnswers top(context, left_out, all.size(), all);
  now.scorer(query.mode).score(context, top);
  for (Index label = 0; label < all.size(); ++label) {
    if (!top.may_be_answer(label)) all[label] = NAN;
  }
  return all;
}

Ranking RankingEngine::known_answers(const Query& query) const {
  const State& now = state();
  const QueryContext context(now.index, now.derived, query);
  if (!context.cell) return {};
  Ranking known;
  known.reserve(context.known.size());
  Shape cell = *context.cell;
  for (const Index answer : context.known) {
    cell[query.mode] = answer;
    known.push_back({answer, now.index.value(cell)});
  }
  std::ranges::stable_sort(known, std::greater{}, &Scored::score);
  return known;
}

std::vector<Reason> RankingEngine::explain(const Query& query, Index answer) const {
  const State& now = state();
  const QueryContext context(now.index, now.derived, query);
  if (answer >= now.index.shape()[query.mode])
    throw InvalidArgument("the answer is outside the training data");
  return now.scorer(query.mode).explain(context, answer);
}

Candidates RankingEngine::candidates(const Query& query) const {
  const State& now = state();
  const QueryContext context(now.index, now.derived, query);
  const auto* ranker = dynamic_cast<const Ranker*>(&now.scorer(query.mode));
  if (ranker == nullptr) throw InvalidArgument("only auto has candidates and features");
  const Shortlist shortlist = ranker->shortlist(context, Ranker::kLeastShortlist);
  const FeatureRows rows = ranker->describe(context, shortlist);
  Candidates result;
  for (Count i = 0; i < shortlist.size(); ++i) {
    result.labels.push_back(shortlist[i].label);
    result.features.emplace_back(rows.row(i).begin(), rows.row(i).end());
  }
  return result;
}

Ranking RankingEngine::similar(Mode mode, Index label, Count count) const {
  const TableIndex& now = index();
  require_mode(now.shape(), mode);
  if (label >= now.shape()[mode]) throw InvalidArgument("the label is outside the training data");
  return indexes_->synonyms_of(*table_, mode).nearest(now, label, count);
}

RankingEngine RankingEngine::after(const Revision& revision) const {
  const State& before = state();
  const auto revised = std::make_shared<State>(before);
  revised->index.apply(revision);
  revised->derived.apply(revision, before.index, revised->index);
  RankingEngine next = *this;
  next.revised_ = revised;
  return next;
}

}  // namespace cubesvd
