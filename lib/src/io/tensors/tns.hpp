#pragma once

#include <string_view>

#include "cubesvd/base/report.hpp"
#include "cubesvd/data/dataset.hpp"
#include "cubesvd/io/input_options.hpp"
#include "io/files/text_stream.hpp"
#include "io/tensors/coordinate_lines.hpp"

namespace cubesvd {

/// Reads FROSTT's format: on each line, one index per mode and a value. Before them may come the
/// order, perhaps with the number of entries, and a line of sizes. Tensor Toolbox's files start
/// with the word "sptensor", or with "tensor" if they list all values, the first index running
/// fastest.
[[nodiscard]] RawTensor read_tns(TextStream& text, const InputOptions& options,
                                 const Context& context);

/// Whether the first lines that are not comments could be of FROSTT's format.
[[nodiscard]] bool looks_like_tns(std::string_view text);
[[nodiscard]] bool looks_like_toolbox_file(std::string_view text);

/// Reads one share of the entries of a coordinate file. From a plain file, only that share's bytes
/// are read. A file that is compressed, has a header or is not UTF-8 cannot be cut by bytes, so all
/// of it is read, and only the share is kept.
[[nodiscard]] IndexedEntries read_tns_share(const std::string& path, Share share,
                                            const InputOptions& options, const Context& context);

}  // namespace cubesvd
