#pragma once

#include <string>

#include "cubesvd/base/report.hpp"
#include "cubesvd/data/dataset.hpp"
#include "cubesvd/io/input.hpp"
#include "cubesvd/io/input_options.hpp"

// docs/formats.md describes what is read. Each function throws IoError if the input cannot be
// read, DataError with the place and cause if its content is wrong, InvalidArgument if the
// options do not suit it, and LimitExceeded if it is over the memory budget.
namespace cubesvd {

/// The data set remembers how it was read, in its Schema.
[[nodiscard]] Result<Dataset> read_dataset(const Input& input, const InputOptions& options = {},
                                           const Context& context = {});

/// Reads user x item x tag, with the times if there are any: what `train` takes.
[[nodiscard]] Result<Dataset> read_taggings(const Input& input, InputOptions options = {},
                                            const Context& context = {});

/// What the extension says, under any ".gz", ".bz2", ".xz" or ".zst". It is `automatic` if there is
/// none.
[[nodiscard]] Format format_by_name(const std::string& path);

/// A whole text file, as UTF-8.
[[nodiscard]] std::string read_text(const std::string& path, const std::string& encoding = {},
                                    const Context& context = {});

}  // namespace cubesvd
