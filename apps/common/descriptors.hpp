#pragma once

#include <sys/resource.h>

#include "cubesvd/base/types.hpp"

namespace cubesvd::app {

/// Raises the soft limit on open files to the hard limit, and returns the limit now in force.
/// The soft limit is low only to protect programs that use select().
inline Count allow_all_descriptors() {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit raised{limit.rlim_max, limit.rlim_max};
  return ::setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
}

}  // namespace cubesvd::app
