#pragma once

#include <sys/resource.h>

#include "cubesvd/base/types.hpp"

namespace cubesvd::app {

/// Lifts the soft limit on open files, which is there for programs that use select(), and returns
/// it.
inline Count allow_all_descriptors() {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit raised{limit.rlim_max, limit.rlim_max};
  return ::setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
}

}  // namespace cubesvd::app
