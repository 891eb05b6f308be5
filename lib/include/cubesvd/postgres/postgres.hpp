#pragma once

#include <memory>
#include <string>

#include "cubesvd/base/context.hpp"
#include "cubesvd/io/batch_source.hpp"

// This needs the optional target cubesvd::postgres.
namespace cubesvd {

/// The rows of one SQL statement, streamed in a read-only transaction. NULL is a missing cell.
/// Numbers, dates and timestamps keep their types.
/// The password never appears in an error message.
/// @param url such as "postgresql://ada@localhost/shop". libpq's usual variables apply.
/// @throws InvalidArgument if the URL is malformed.
/// @throws IoError, now or from `next`, if the connection or the query fails.
[[nodiscard]] std::unique_ptr<BatchSource> open_postgres(const std::string& url,
                                                         const std::string& query,
                                                         const Context& context = {});

}  // namespace cubesvd
