#pragma once

#include "cubesvd/base/report.hpp"
#include "cubesvd/rank/options.hpp"
#include "rank/scorer.hpp"

namespace cubesvd {

/// Trains `auto` for modes that have one task. It grows each mode's trees, fits the signals to all
/// rows, and adds the parts and the layouts to `table`.
/// @param labels those of the table, to read `options.validation_rows` by.
[[nodiscard]] Report train_rankers(const TableIndex& index, const Vocabularies& labels,
                                   std::span<const Mode> modes, const RecommenderOptions& options,
                                   TrainedTable& table, const Context& context);

}  // namespace cubesvd
