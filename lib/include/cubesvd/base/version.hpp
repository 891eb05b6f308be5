#pragma once

#include <string_view>

namespace cubesvd {

/// The library's version, as "major.minor.patch".
[[nodiscard]] std::string_view version();

}  // namespace cubesvd
