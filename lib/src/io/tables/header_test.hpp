#pragma once

#include <functional>

#include "io/columns/added_columns.hpp"
#include "io/columns/model_columns.hpp"

namespace cubesvd {

/// One trimmed UTF-8 field per column.
using Record = std::span<const std::string_view>;

/// Whether a row could be the table's header. Lines above the header are skipped as titles.
using HeaderTest = std::function<bool(Record)>;

/// Whether a row has the name of a user column and that of a tag column.
[[nodiscard]] bool names_taggings(Record row);

/// A test that accepts a header with the columns that `options` name, or else one that suits
/// `model`, which may be null. The test is empty if `options` choose columns by number alone.
/// @param keys columns that the table has though its header does not name them.
/// @throws InvalidArgument if columns are chosen by number alone, and `options` do not say whether
/// there is a header.
[[nodiscard]] HeaderTest header_test(const InputOptions& options, const ModelColumns* model,
                                     std::span<const ConstantColumn> keys = {});

}  // namespace cubesvd
