#pragma once

#include "reports/json.hpp"
#include "reports/pages/html.hpp"

// Outlying cells, as `outliers` and `track` list them.
namespace cubesvd {

[[nodiscard]] Json cells_json(const Vocabularies& modes, std::span<const OutlyingCell> cells);
[[nodiscard]] Rows cell_rows(const Vocabularies& modes, std::span<const OutlyingCell> cells);

/// Prints rows whose last three columns are numbers.
void write_outlier_rows(const Sink& sink, const Rows& rows);

}  // namespace cubesvd
