#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cubesvd/base/report.hpp"
#include "cubesvd/data/roles.hpp"
#include "cubesvd/data/vocabulary.hpp"

// Matches the columns and labels of new data to the modes and labels of a model.
namespace cubesvd {

/// The role of each mode. For taggings the position decides the role, and otherwise the name does.
[[nodiscard]] std::vector<Role> roles_of(const Vocabularies& modes, bool are_taggings);

/// For each `wanted` name, the position of its match in `offered`. The match is the same name in
/// any case, or else the only offered name with the same role.
/// @param in_order whether the names that are still unmatched are then paired in order.
[[nodiscard]] std::vector<std::optional<Count>> match_names(std::span<const std::string> wanted,
                                                            std::span<const Role> roles,
                                                            std::span<const std::string> offered,
                                                            bool in_order);

/// The index in `known` of each label of a column. As in a query, a text is looked up first as an
/// id and then as a display name. But in a column that holds only ids, an unknown text is a new id
/// even if it equals some label's display name. The notices report the texts that could be either.
[[nodiscard]] Result<std::vector<std::optional<Index>>> match_labels(const Vocabulary& known,
                                                                     const Vocabulary& column);

/// Like `match_labels`, but stricter, for rows that will be added to a model. There, a wrong guess
/// would credit the rows to another label.
/// @throws DataError if the column's only display name could also be a new id.
[[nodiscard]] Result<std::vector<std::optional<Index>>> match_labels_to_add(
    const Vocabulary& known, const Vocabulary& column);

}  // namespace cubesvd
