#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "cubesvd/base/types.hpp"

namespace cubesvd {

/// The order of the modes in tagging data.
inline constexpr Mode kUser = 0;
inline constexpr Mode kItem = 1;
inline constexpr Mode kTag = 2;
inline constexpr std::array<std::string_view, 3> kRoleNames{"user", "item", "tag"};

enum class Role { user, tag, time, term, other };

/// What a column holds, going by its name: "userID", "Tag name", "created_at".
[[nodiscard]] Role role_of(std::string_view name);

/// Whether a column's name says that it holds people: "user", "CustomerID", "patient_no", "email".
[[nodiscard]] bool names_people(std::string_view name);

/// Which of the columns beside a user, a tag and a time is the item, if their names leave no doubt.
[[nodiscard]] std::optional<Count> find_item(std::span<const std::string> names);

/// Which of three modes are the user, the item and the tag. Those whose names do not tell
/// take the places that are left, in their order.
/// @throws InvalidArgument unless there are three names.
[[nodiscard]] std::array<Mode, 3> tagging_order(std::span<const std::string> names);

}  // namespace cubesvd
