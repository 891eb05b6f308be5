#pragma once

#include "cubesvd/base/types.hpp"

namespace cubesvd {

/// @throws LimitExceeded if `ulimit` leaves no room to map `bytes` more.
void require_address_space(Count bytes);

}  // namespace cubesvd
