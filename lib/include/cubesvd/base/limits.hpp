#pragma once

#include <new>
#include <optional>
#include <string>

#include "cubesvd/base/types.hpp"

namespace cubesvd {

/// The machine's memory and cores, lowered to the limits of this process's control group (cgroup)
/// and its ancestors. Docker, Kubernetes, systemd and Slurm set such limits.
struct MachineLimits {
  Count memory = 0;
  /// A quota of CPU time is rounded up to whole cores.
  int cores = 1;
};

/// @param root the directory that holds "proc" and "sys".
[[nodiscard]] MachineLimits machine_limits(const std::string& root = "/");

/// The bytes that `ulimit -v` or `ulimit -d` let the process map, if either is set.
[[nodiscard]] std::optional<Count> address_space_limit() noexcept;

/// OpenBLAS maps a work space this large for each caller and each of its threads. If that fails,
/// it tries again for ever.
inline constexpr Count kBlasWorkSpace = Count{129} << 20U;

/// The most threads that fit in `address_space` bytes and still leave room for the data.
[[nodiscard]] int most_threads_within(Count address_space) noexcept;

// The estimates that a Context checks cannot foresee every allocation. So a program can also cap
// its resident memory. To enforce the cap, its plain and aligned `operator new` must call
// `admit_allocation`. There is no cap by default.

class OverMemoryCap : public std::bad_alloc {
 public:
  [[nodiscard]] const char* what() const noexcept override;
};

/// Sets the cap. Call this before other threads start.
void cap_resident_memory(Count bytes);
/// Lets the calling thread allocate past the cap. This is for a thread that uses bounded memory,
/// and must keep running while other threads' allocations are refused.
void exempt_thread_from_cap();
/// @throws OverMemoryCap if the resident memory and `bytes` more would be over the cap.
void admit_allocation(Count bytes);

}  // namespace cubesvd
