#pragma once

#include <span>
#include <string>

namespace cubesvd::app {

/// Takes the passwords of URLs out of a message that quotes some of `arguments`, whole or cut.
/// A URL can land anywhere by a slip: as a file's name, as an option's value, or as one too many.
[[nodiscard]] std::string without_passwords(std::string message, std::span<char* const> arguments);

}  // namespace cubesvd::app
