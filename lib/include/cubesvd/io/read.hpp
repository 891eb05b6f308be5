#pragma once

#include <string>

#include "cubesvd/base/report.hpp"
#include "cubesvd/data/dataset.hpp"
#include "cubesvd/io/input.hpp"
#include "cubesvd/io/input_options.hpp"

// docs/reference/formats.md describes what is read. Each function throws IoError if the input
// cannot be read, DataError with the place and cause if its content is wrong, InvalidArgument if
// the options do not suit it, and LimitExceeded if it is over the memory budget.
namespace cubesvd {

/// Reads any supported input. The data set's Schema records how it was read.
[[nodiscard]] Result<Dataset> read_dataset(const Input& input, const InputOptions& options = {},
                                           const Context& context = {});

/// Reads user x item x tag, with the times if there are any: what `train` takes.
[[nodiscard]] Result<Dataset> read_taggings(const Input& input, InputOptions options = {},
                                            const Context& context = {});

/// The format that the file extension implies, ignoring a final ".gz", ".bz2", ".xz" or ".zst".
/// Without an extension the result is `automatic`.
[[nodiscard]] Format format_by_name(const std::string& path);

/// A whole text file, as UTF-8.
[[nodiscard]] std::string read_text(const std::string& path, const std::string& encoding = {},
                                    const Context& context = {});

}  // namespace cubesvd
