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

// A caller holds a seat. Each thread tries its own first, so threads share no cache line.
struct alignas(64) Seat {
  std::mutex taken;
};

// The library's only global state, since OpenBLAS's is global too.
struct Gate {
  std::array<Seat, kMostCallers> seats;
  std::atomic<Count> threads_seen = 0;
  std::mutex threaded_call;
};

Gate& gate() {
  static Gate only;
  return only;
}

std::unique_lock<std::mutex> take_seat() {
  thread_local const Count own = gate().threads_seen++;
  for (Count tried = 0; tried < kMostCallers; ++tried) {
    std::unique_lock seat(gate().seats[(own + tried) % kMostCallers].taken, std::try_to_lock);
    if (seat) return seat;
  }
  return std::unique_lock(gate().seats[own % kMostCallers].taken);
}

}  // namespace

BlasCall::BlasCall() {
  const bool is_single = omp_in_parallel() != 0 || omp_get_max_threads() == 1;
  // Each caller at a time may need a new work space, and so may each thread that OpenBLAS adds.
  const int work_spaces = is_single
                              ? omp_get_num_threads()
                              : 1 + std::max(omp_get_max_threads() - openblas_get_num_threads(), 0);
  require_address_space(work_spaces * kBlasWorkSpace);
  lock_ = is_single ? take_seat() : std::unique_lock(gate().threaded_call);
  if (!is_single) blas_threads_ = openblas_get_num_threads();
}

BlasCall::~BlasCall() {
  if (blas_threads_ != 0 && openblas_get_num_threads() != blas_threads_) {
    // This sets OpenMP's count as well.
    const int threads = omp_get_max_threads();
    openblas_set_num_threads(blas_threads_);
    omp_set_num_threads(threads);
  }
}

}  // namespace cubesvd
