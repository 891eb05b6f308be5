#pragma once

#include "cubesvd/base/types.hpp"

namespace cubesvd {

/// @throws LimitExceeded if `ulimit` leaves no room to map `bytes` more.
void require_address_space(Count bytes);

/// The bytes that the process holds, after it has given back what it has freed.
[[nodiscard]] Count resident_memory();

}  // namespace cubesvd
