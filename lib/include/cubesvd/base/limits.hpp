#pragma once

#include <new>
#include <optional>
#include <string>

#include "cubesvd/base/types.hpp"

namespace cubesvd {

/// What the machine has, or else what this process's control group and those above it allow, as
/// Docker, Kubernetes, systemd and Slurm set them.
struct MachineLimits {
  Count memory = 0;
  /// A quota of CPU time is rounded up to whole cores.
  int cores = 1;
};

/// @param root where "proc" and "sys" are.
[[nodiscard]] MachineLimits machine_limits(const std::string& root = "/");

/// The bytes that `ulimit -v` or `ulimit -d` let the process map, if either is set.
[[nodiscard]] std::optional<Count> address_space_limit() noexcept;

/// OpenBLAS maps a work space this large for each caller and each of its threads. If that fails,
/// it tries again for ever.
inline constexpr Count kBlasWorkSpace = Count{129} << 20U;

/// How many threads leave a part of such a limit for the data.
[[nodiscard]] int most_threads_within(Count address_space) noexcept;

// The estimates that a Context checks cannot foresee every allocation. A program can also cap what
// its process holds, and have its `operator new`, the aligned one too, call `admit_allocation`.
// There is no cap by default.

class OverMemoryCap : public std::bad_alloc {
 public:
  [[nodiscard]] const char* what() const noexcept override;
};

/// Call it before other threads start.
void cap_resident_memory(Count bytes);
/// For a thread whose own use is bounded, and that must go on while another is refused.
void exempt_thread_from_cap();
/// @throws OverMemoryCap if the resident memory and `bytes` more would be over the cap.
void admit_allocation(Count bytes);

}  // namespace cubesvd
