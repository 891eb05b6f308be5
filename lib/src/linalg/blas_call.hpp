#pragma once

#include <mutex>

namespace cubesvd {

/// A guard to hold during every BLAS or LAPACK call. Guards must not be nested.
///
/// OpenBLAS is shared by the whole process, and the guard covers three of its weaknesses:
/// - It crashes with too many callers at once.
/// - A multithreaded call changes its thread count permanently.
/// - Two multithreaded calls can free each other's work space.
class BlasCall {
 public:
  /// @throws LimitExceeded if OpenBLAS might find no address space for its work.
  BlasCall();
  ~BlasCall();
  BlasCall(const BlasCall&) = delete;
  BlasCall& operator=(const BlasCall&) = delete;

 private:
  std::unique_lock<std::mutex> lock_;
  /// OpenBLAS's own thread count before the call, or 0 if the call uses no threads.
  int blas_threads_ = 0;
};

}  // namespace cubesvd
