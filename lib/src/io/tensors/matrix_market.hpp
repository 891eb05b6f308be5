#pragma once

#include <string_view>

#include "cubesvd/base/report.hpp"
#include "cubesvd/data/dataset.hpp"
#include "cubesvd/io/input_options.hpp"
#include "io/files/text_stream.hpp"
#include "io/tensors/indexed_entries.hpp"

namespace cubesvd {

inline constexpr std::string_view kMatrixMarketBanner = "%%MatrixMarket";

/// Reads coordinate and array files of real numbers, integers or a pattern, with any symmetry.
[[nodiscard]] RawTensor read_matrix_market(TextStream& text, const InputOptions& options,
                                           const Context& context);

}  // namespace cubesvd
