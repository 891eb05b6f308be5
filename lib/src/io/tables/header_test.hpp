#pragma once

#include <functional>

#include "io/columns/added_columns.hpp"
#include "io/columns/model_columns.hpp"

namespace cubesvd {

/// One trimmed UTF-8 field per column.
using Record = std::span<const std::string_view>;

/// Whether a row could be the header that the caller is after. Rows above it are titles.
using HeaderTest = std::function<bool(Record)>;

/// Whether a row names a user and a tag.
[[nodiscard]] bool names_taggings(Record row);

/// Passes the header that `options` speak of, or else one that suits `model`, which may be null. It
/// is empty if the columns go by number alone.
/// @param keys columns that the table has though its header does not name them.
/// @throws InvalidArgument if they do, and it is not said whether there is a header.
[[nodiscard]] HeaderTest header_test(const InputOptions& options, const ModelColumns* model,
                                     std::span<const ConstantColumn> keys = {});

}  // namespace cubesvd
