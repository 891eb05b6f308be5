#include "linalg/blas_call.hpp"

#include <cblas.h>
#include <omp.h>
#include <semaphore.h>

#include <algorithm>
#include <mutex>

#include "base/process_memory.hpp"
#include "cubesvd/base/limits.hpp"
#include "cubesvd/linalg/blas.hpp"

namespace cubesvd {
namespace {

// The library's only global state, since OpenBLAS's is global too.
struct Gate {
  Gate() { ::sem_init(&single_calls, 0, kMaxBlasCallers); }

  // GCC 12's std::counting_semaphore can miss a wake-up.
  sem_t single_calls{};
  std::mutex threaded_call;
};

Gate& gate() {
  static Gate only;
  return only;
}

}  // namespace

BlasCall::BlasCall() {
  const bool is_single = omp_in_parallel() != 0 || omp_get_max_threads() == 1;
  // Each caller at a time may need a new work space, and so may each thread that OpenBLAS adds.
  const int work_spaces = is_single
                              ? omp_get_num_threads()
                              : 1 + std::max(omp_get_max_threads() - openblas_get_num_threads(), 0);
  require_address_space(work_spaces * kBlasWorkSpace);
  if (is_single) {
    while (::sem_wait(&gate().single_calls) != 0) {
    }
    return;
  }
  gate().threaded_call.lock();
  blas_threads_ = openblas_get_num_threads();
}

BlasCall::~BlasCall() {
  if (blas_threads_ == 0) {
    ::sem_post(&gate().single_calls);
    return;
  }
  if (openblas_get_num_threads() != blas_threads_) {
    // This sets OpenMP's count as well.
    const int threads = omp_get_max_threads();
    openblas_set_num_threads(blas_threads_);
    omp_set_num_threads(threads);
  }
  gate().threaded_call.unlock();
}

}  // namespace cubesvd
