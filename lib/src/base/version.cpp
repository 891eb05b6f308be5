#include "cubesvd/base/version.hpp"

namespace cubesvd {

std::string_view version() { return CUBESVD_VERSION; }

}  // namespace cubesvd
