#pragma once

#include <span>
#include <string>

namespace cubesvd::app {

/// Replaces passwords by "***" wherever `message` quotes one of `arguments`, in full or truncated.
/// Every argument is checked, because a user can pass a URL by mistake as a file name, as an
/// option's value, or as a surplus argument.
[[nodiscard]] std::string without_passwords(std::string message, std::span<char* const> arguments);

}  // namespace cubesvd::app
