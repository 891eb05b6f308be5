#include "linalg/blas_call.hpp"

#include <cblas.h>
#include <omp.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>

#include "base/process_memory.hpp"
#include "cubesvd/base/limits.hpp"

namespace cubesvd {
namespace {

// OpenBLAS has work space for only so many callers at once, and crashes past that.
constexpr Count kMostCallers = 48;

// A single-threaded call holds one slot, so the slots act as a counting semaphore. Each thread
// tries its own slot first, so that threads do not contend for a cache line.
struct alignas(64) BlasCallerSlot {
  std::mutex mutex;
};

// The library's only global state, since OpenBLAS's is global too.
struct BlasLocks {
  std::array<BlasCallerSlot, kMostCallers> slots;
  std::atomic<Count> threads_seen = 0;
  std::mutex threaded_call;
};

BlasLocks& blas_locks() {
  static BlasLocks locks;
  return locks;
}

std::unique_lock<std::mutex> lock_caller_slot() {
  thread_local const Count own = blas_locks().threads_seen++;
  for (Count tried = 0; tried < kMostCallers; ++tried) {
    std::unique_lock slot(blas_locks().slots[(own + tried) % kMostCallers].mutex, std::try_to_lock);
    if (slot) return slot;
  }
  return std::unique_lock(blas_locks().slots[own % kMostCallers].mutex);
}

}  // namespace

BlasCall::BlasCall() {
  const bool is_single_threaded = omp_in_parallel() != 0 || omp_get_max_threads() == 1;
  // Each concurrent caller may need a new work space, and so may each thread that OpenBLAS adds.
  const int work_spaces = is_single_threaded
                              ? omp_get_num_threads()
                              : 1 + std::max(omp_get_max_threads() - openblas_get_num_threads(), 0);
  require_address_space(work_spaces * kBlasWorkSpace);
  if (is_single_threaded) {
    lock_ = lock_caller_slot();
  } else {
    lock_ = std::unique_lock(blas_locks().threaded_call);
    blas_threads_ = openblas_get_num_threads();
  }
}

BlasCall::~BlasCall() {
  if (blas_threads_ != 0 && openblas_get_num_threads() != blas_threads_) {
    // openblas_set_num_threads also changes OpenMP's thread count, which must be restored.
    const int threads = omp_get_max_threads();
    openblas_set_num_threads(blas_threads_);
    omp_set_num_threads(threads);
  }
}

}  // namespace cubesvd
