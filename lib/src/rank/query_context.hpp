#pragma once

#include "rank/index/derived_indexes.hpp"
#include "rank/memo.hpp"

namespace cubesvd {

/// One query with the indexes that answer it, all of which it borrows.
struct QueryContext : Memo {
  /// @throws InvalidArgument if the query is outside the index.
  QueryContext(const TableIndex& table_index, const DerivedIndexes& derived_indexes,
               const Query& asked);

  /// The co-occurrences of the query's label in `given_mode` with each answer. The row is empty if
  /// that mode is open.
  [[nodiscard]] SparseRow answers_with(Mode given_mode) const {
    return index.pairs(given_mode, query.mode)[query.labels[given_mode]];
  }
  [[nodiscard]] bool has_any_label() const;

  const TableIndex& index;
  const DerivedIndexes& derived;
  const Query& query;
  /// Every mode but the ranked one.
  std::vector<Mode> other_modes;
  /// The query's labels, with 0 for the answer. Nothing if a mode is left open.
  std::optional<Shape> cell;
  /// The answers that the data holds already, ascending.
  std::span<const Index> known;
  /// Those and the query's chosen labels, ascending.
  std::vector<Index> present;
};

}  // namespace cubesvd
