#pragma once

#include "cubesvd/data/roles.hpp"
#include "io/columns/column_plan.hpp"

namespace cubesvd {

/// The model for which new rows are read. The vocabularies and the schema must outlive it.
struct ModelColumns {
  const Vocabularies& modes;
  const Schema& schema;
  /// The modes are user, item and tag, whatever their names.
  bool are_taggings = false;

  /// Fills the options that `given` leaves open from those of the model's own input. The encoding
  /// is not carried over, since a file in another encoding would be misread silently.
  /// @throws InvalidArgument if `given` contradicts the model.
  [[nodiscard]] InputOptions complete(InputOptions given) const;

  /// Appends to `plan.labels` the columns for the first `count` modes. The columns `chosen` by the
  /// user are matched first: by name, by role, and if `in_order` by order. The rest are looked up
  /// in the header.
  /// @throws InvalidArgument if a mode has no column, or a chosen column has no mode.
  void match(const BatchSource& source, Count count, const std::vector<Count>& chosen,
             bool in_order, ColumnPlan& plan) const;

  /// As `plan_columns`, with the model's modes in the model's order.
  [[nodiscard]] ColumnPlan plan(const BatchSource& source, const ColumnOptions& given) const;
};

}  // namespace cubesvd
