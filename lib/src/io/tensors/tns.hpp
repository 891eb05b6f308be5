#pragma once

#include <string_view>

#include "cubesvd/base/report.hpp"
#include "cubesvd/data/dataset.hpp"
#include "cubesvd/io/input_options.hpp"
#include "io/files/text_stream.hpp"
#include "io/tensors/coordinate_lines.hpp"

namespace cubesvd {

/// Reads FROSTT's format: on each line, one index per mode and a value. Tensor Toolbox's is the
/// same after a header: the word "sptensor", the order, the shape and the number of entries.
[[nodiscard]] Result<Dataset> read_tns(TextStream& text, Missing missing, const Context& context);

/// Whether the first line that is not a comment could be one of FROSTT's format.
[[nodiscard]] bool looks_like_tns(std::string_view text);
[[nodiscard]] bool looks_like_sptensor(std::string_view text);

/// One share of the entries of such a file. Of plain lines it reads only its own bytes. A file
/// that is gzipped, has a header or is not UTF-8 cannot be cut, so there it reads all.
[[nodiscard]] IndexedEntries read_tns_share(const std::string& path, Share share,
                                            const InputOptions& options, const Context& context);

}  // namespace cubesvd
