#pragma once

#include <mutex>

namespace cubesvd {

/// Held by whoever is inside BLAS or LAPACK. OpenBLAS is shared by the whole process and has
/// three weaknesses there, which this covers: it crashes with too many callers at once, a call
/// with threads changes its thread count for good, and two such calls can free each other's
/// work space. They do not nest.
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
