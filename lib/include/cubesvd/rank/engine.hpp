#pragma once

#include <string_view>

#include "cubesvd/analysis/ranking.hpp"
#include "cubesvd/rank/trained_table.hpp"

// Ranks one mode of a table given labels of the others. Here a label is its index.
namespace cubesvd {

/// A question in indices.
struct Query {
  /// The mode to rank.
  Mode mode = 0;
  /// For each mode a label, or nothing to leave the mode open. The one for `mode` is not read.
  std::vector<std::optional<Index>> labels;
  /// Labels of `mode` that are chosen already, as the tags of a post are. None is an answer.
  std::vector<Index> chosen;
  Allowed allowed;
  /// If false, the answers that the data holds already are ranked like any others.
  bool leaves_out_known = true;
};

/// A part of an answer's score.
struct Reason {
  /// A phrase in which {label} stands for the question's label of `mode`, {amount} for `count`
  /// rows, and {example} for the label `example`.
  std::string_view wording;
  Mode mode = 0;
  double count = 0;
  std::optional<Index> example;
  Mode example_mode = 0;
  /// What it adds to the log-odds.
  double weight = 0;
};

/// The answers that the trees score for one query, as the trees see them.
struct Candidates {
  std::vector<Index> labels;
  /// A row for each label, in the order of the ranker's feature names.
  std::vector<std::vector<float>> features;
};

/// A write to one cell.
struct CellChange {
  Shape cell;
  /// What is added to the cell's value. A tagging comes with 1, goes with -1, and only gets a later
  /// time with 0.
  double step = 0;
  double time = 0;
};

/// All that one write changes.
struct Revision {
  /// The shape afterwards. New labels follow the known ones.
  Shape shape;
  /// Sorted by cell, with each cell once.
  std::vector<CellChange> changes;
};

class TableIndex;

/// A trained table with the indexes that answer questions. It never changes, a copy is cheap, and
/// any number of threads may ask it at once. Each function throws InvalidArgument if a mode or a
/// label is outside the table.
class RankingEngine {
 public:
  /// The indexes are built by `prepare`, or else by the first question that needs them.
  explicit RankingEngine(TrainedTable table);
  /// The same, for a caller that has an index of the table's rows.
  RankingEngine(TrainedTable table, const TableIndex& index);

  /// Builds every index, so that no question waits for one.
  /// @throws InvalidArgument if what was learned does not suit the rows.
  /// @throws LimitExceeded if the indexes are over the memory budget.
  void prepare(const Context& context = {}) const;
  /// An engine for the same trained table that has built no index, and so takes far less memory.
  [[nodiscard]] RankingEngine without_indexes() const;

  /// As it was trained. It does not follow `after`.
  [[nodiscard]] const TrainedTable& table() const { return *table_; }
  [[nodiscard]] const TableIndex& index() const;
  [[nodiscard]] bool is_trained_for(Mode mode) const { return table_->rankers.contains(mode); }
  /// Whether the method for `mode` lists the answers that the data holds, whatever a query says.
  [[nodiscard]] bool repeats_known(Mode mode) const;

  /// The best `count` answers. Ties, and labels of which the method knows nothing, go by
  /// popularity.
  [[nodiscard]] Ranking rank(const Query& query, Count count) const;
  /// The score by which `rank` would place each label: minus infinity where the method knows
  /// nothing of it, and NaN where it may not be an answer.
  [[nodiscard]] std::vector<double> scores(const Query& query) const;
  /// The answers that the data holds, with their values, largest first. There are none if a mode is
  /// left open.
  [[nodiscard]] Ranking known_answers(const Query& query) const;
  /// The main reasons for an answer, strongest first. Not every method can tell.
  [[nodiscard]] std::vector<Reason> explain(const Query& query, Index answer) const;
  /// @throws InvalidArgument unless the mode is ranked by `auto`.
  [[nodiscard]] Candidates candidates(const Query& query) const;

  /// The labels that are used most like `label`, with scores of at most 1.
  [[nodiscard]] Ranking similar(Mode mode, Index label, Count count) const;

  /// The engine that answers after a write. Making it takes time in proportion to the rows of the
  /// labels that change. What was learned stays as it is.
  [[nodiscard]] RankingEngine after(const Revision& revision) const;

 private:
  struct Indexes;
  struct State;
  explicit RankingEngine(std::shared_ptr<const TrainedTable> table);
  [[nodiscard]] const State& state() const;

  std::shared_ptr<const TrainedTable> table_;
  std::shared_ptr<Indexes> indexes_;
  /// Null until there is a write.
  std::shared_ptr<const State> revised_;
};

}  // namespace cubesvd
