#pragma once

#include <string>
#include <string_view>

namespace cubesvd {

/// 32 cryptographically secure random bytes.
[[nodiscard]] std::string random_bytes();
/// The SHA-256 of `bytes`, as 32 raw bytes.
[[nodiscard]] std::string digest_of(std::string_view bytes);
/// The SHA-256 of a file in hexadecimal, as sha256sum prints it.
/// @throws IoError
[[nodiscard]] std::string digest_of_file(const std::string& path);

}  // namespace cubesvd
