#pragma once

#include "cubesvd/data/roles.hpp"
#include "io/columns/column_plan.hpp"

namespace cubesvd {

/// The model that new rows are read for. It borrows the parts.
struct ModelColumns {
  const Vocabularies& modes;
  const Schema& schema;
  /// The modes are user, item and tag, whatever their names.
  bool are_taggings = false;

  /// `given`, and for what it leaves open, what was said of the model's own input. The encoding is
  /// not carried over: a file in another one would be misread without a word.
  /// @throws InvalidArgument if `given` contradicts the model.
  [[nodiscard]] InputOptions complete(InputOptions given) const;

  /// The columns for the first `count` modes. Those `chosen` by the user come first: they go
  /// by name, by role, and if `in_order` by their order. The rest are looked for in the header.
  /// @throws InvalidArgument if a mode has none, or a chosen one has no mode.
  void match(const BatchSource& source, Count count, const std::vector<Count>& chosen,
             bool in_order, ColumnPlan& plan) const;

  /// As `plan_columns`, with the model's modes in the model's order.
  [[nodiscard]] ColumnPlan plan(const BatchSource& source, const ColumnOptions& given) const;
};

}  // namespace cubesvd
