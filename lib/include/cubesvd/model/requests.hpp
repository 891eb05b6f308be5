#pragma once

#include "cubesvd/io/input_options.hpp"
#include "cubesvd/model/queries.hpp"

namespace cubesvd {

/// Reads a table with a user and an item in each row, and perhaps a column "given" with tags
/// between `|`. Without a header, those are its first columns.
/// It throws what `read_dataset` throws.
[[nodiscard]] Result<std::vector<Request>> read_requests(const std::string& path,
                                                         const Vocabularies& modes,
                                                         const InputOptions& options = {},
                                                         const Context& context = {});

}  // namespace cubesvd
