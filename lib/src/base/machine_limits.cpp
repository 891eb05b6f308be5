#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <thread>
#include <vector>

#include "cubesvd/base/limits.hpp"

namespace cubesvd {
namespace {

using Path = std::filesystem::path;

// The directories of this process's control groups and of their ancestors. The mount point is
// included, because a container sees its own group there.
std::vector<Path> control_groups(const Path& root) {
  const Path mount = root / "sys/fs/cgroup";
  std::vector<Path> groups{mount};
  std::ifstream list(root / "proc/self/cgroup");
  // Version 2 has the one line "0::/path". Version 1 has several, such as "4:cpu,cpuacct:/path".
  std::string number;
  std::string controllers;
  std::string path;
  while (std::getline(list, number, ':') && std::getline(list, controllers, ':') &&
         std::getline(list, path)) {
    groups.push_back(mount / controllers);
    for (const Path& part : Path(path).relative_path()) groups.push_back(groups.back() / part);
  }
  return groups;
}

}  // namespace

MachineLimits machine_limits(const std::string& root) {
  MachineLimits limits{static_cast<Count>(::sysconf(_SC_PHYS_PAGES)) * ::sysconf(_SC_PAGESIZE),
                       std::max(static_cast<int>(std::thread::hardware_concurrency()), 1)};
  for (const Path& group : control_groups(root)) {
    // Where there is no limit, the files hold "max", -1 or a huge number.
    for (const char* name : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
      if (Count bytes = 0; std::ifstream(group / name) >> bytes)
        limits.memory = std::min(limits.memory, bytes);
    }
    double quota = 0;
    double period = 0;
    std::ifstream version_2(group / "cpu.max");
    version_2 >> quota >> period;
    if (version_2.fail()) {
      std::ifstream(group / "cpu.cfs_quota_us") >> quota;
      std::ifstream(group / "cpu.cfs_period_us") >> period;
    }
    if (quota > 0 && period > 0)
      limits.cores = static_cast<int>(std::min<double>(limits.cores, std::ceil(quota / period)));
  }
  return limits;
}

}  // namespace cubesvd
