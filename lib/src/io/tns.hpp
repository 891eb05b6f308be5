#pragma once

#include "cubesvd/base/report.hpp"
#include "cubesvd/data/dataset.hpp"
#include "cubesvd/io/input_options.hpp"
#include "io/text_stream.hpp"

namespace cubesvd {

/// Reads FROSTT's format: on each line, one index per mode and a value.
[[nodiscard]] Result<Dataset> read_tns(TextStream& text, Missing missing, const Context& context);

/// Whether the first line that is not a comment could be one of that format.
[[nodiscard]] bool looks_like_tns(std::string_view text);

}  // namespace cubesvd
