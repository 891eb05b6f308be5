#pragma once

#include <optional>

#include "cubesvd/base/context.hpp"
#include "cubesvd/base/error.hpp"

// This needs the optional target cubesvd::mpi.
namespace cubesvd::mpi {

/// Thrown on the other processes once one has failed.
class PeerFailed : public Error {
 public:
  PeerFailed() : Error("another process failed") {}
};

/// The processes of MPI_COMM_WORLD, which all make the same calls in the same order.
///
/// Each collective operation starts with a vote: an all-reduce that tells whether any process has
/// failed. A failed process joins the next vote through `finish`, so no other is left waiting for
/// it.
class Job {
 public:
  /// Starts MPI and later ends it, unless the caller has started it.
  Job();
  ~Job();
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  [[nodiscard]] Count rank() const { return rank_; }
  [[nodiscard]] Count size() const { return size_; }

  /// Returns `context` with an unset thread count or memory limit replaced by this process's share
  /// of its machine.
  [[nodiscard]] Context share_of_machine(Context context);

  /// @param purpose a number that is the same on all processes, such as the size of the exchange.
  /// @throws PeerFailed if a process has failed, or NumericalError if the purposes differ.
  void vote(Count purpose);

  struct Outcome {
    int status = 0;
    /// The lowest rank that failed. That process should print the error.
    Count rank = 0;
  };
  /// Every process calls this last, with 0 or with a status up to 255 if it has failed.
  [[nodiscard]] Outcome finish(int status) noexcept;

 private:
  /// Records any failure in `failure_`. Returns false if the processes gave different purposes.
  bool count_votes(Count purpose, int status) noexcept;

  bool owns_mpi_ = false;
  Count rank_ = 0;
  Count size_ = 1;
  std::optional<Outcome> failure_;
};

}  // namespace cubesvd::mpi
