#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cubesvd/base/report.hpp"
#include "cubesvd/data/roles.hpp"
#include "cubesvd/data/vocabulary.hpp"

// Which columns and labels of new data are which of a model's.
namespace cubesvd {

/// The role of each mode. Those of taggings go by their place, and others by their name.
[[nodiscard]] std::vector<Role> roles_of(const Vocabularies& modes, bool are_taggings);

/// For each of the `wanted` names, its position among those `offered`: the same name in any case,
/// or else the only one with its role.
/// @param in_order whether those that are left are then paired in their order.
[[nodiscard]] std::vector<std::optional<Count>> match_names(std::span<const std::string> wanted,
                                                            std::span<const Role> roles,
                                                            std::span<const std::string> offered,
                                                            bool in_order);

/// The index in `known` of each label of a column. A text is an id before it is a display name, as
/// in a question. But in a column that holds only ids, an unknown one is new even if it happens to
/// be some label's name. The notices tell of the texts that could be either.
[[nodiscard]] Result<std::vector<std::optional<Index>>> match_labels(const Vocabulary& known,
                                                                     const Vocabulary& column);

/// The same for rows that are to be added, where a wrong guess would give them to another label.
/// @throws DataError if the column's only name could as well be a new id.
[[nodiscard]] Result<std::vector<std::optional<Index>>> match_labels_to_add(
    const Vocabulary& known, const Vocabulary& column);

}  // namespace cubesvd
