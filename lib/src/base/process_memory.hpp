#pragma once

#include "cubesvd/base/types.hpp"

namespace cubesvd {

/// @throws LimitExceeded if `ulimit` leaves no room to map `bytes` more.
void require_address_space(Count bytes);

/// The process's resident set size in bytes, after malloc has returned free memory to the system.
[[nodiscard]] Count resident_memory();

}  // namespace cubesvd
