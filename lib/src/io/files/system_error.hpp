#pragma once

#include <fmt/format.h>

#include <cerrno>
#include <system_error>

#include "cubesvd/base/error.hpp"

namespace cubesvd {

/// Throws "cannot <action> <path>: <cause>".
[[noreturn]] inline void throw_io_error(std::string_view action, std::string_view path,
                                        int code = errno) {
  throw IoError(
      fmt::format("cannot {} {}: {}", action, path, std::generic_category().message(code)));
}

}  // namespace cubesvd
