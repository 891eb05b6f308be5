#pragma once

#include <string>
#include <string_view>

namespace cubesvd {

[[nodiscard]] std::string random_bytes();
/// The bytes of a SHA-256.
[[nodiscard]] std::string digest_of(std::string_view bytes);
/// In hexadecimal, as sha256sum prints it.
/// @throws IoError
[[nodiscard]] std::string digest_of_file(const std::string& path);

}  // namespace cubesvd
