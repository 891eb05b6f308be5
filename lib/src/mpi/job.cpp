#include "cubesvd/mpi/job.hpp"

#include <mpi.h>

#include <algorithm>
#include <array>

#include "cubesvd/base/limits.hpp"

namespace cubesvd::mpi {
namespace {

// The purpose that a process votes with in `finish`.
constexpr Count kFinishing = ~Count{0};

}  // namespace
Job::Job() {
  int is_started = 0;
  MPI_Initialized(&is_started);
  owns_mpi_ = is_started == 0;
  if (owns_mpi_) {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  }
  int rank = 0;
  int size = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  rank_ = rank;
  size_ = size;
}

Job::~Job() {
  if (owns_mpi_) MPI_Finalize();
}

Context Job::share_of_machine(Context context) {
  int threads = context.thread_count();
  vote(0);
  MPI_Comm machine = MPI_COMM_NULL;
  int local_processes = 1;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_size(machine, &local_processes);
  MPI_Comm_free(&machine);
  if (context.threads == 0)
    threads = std::clamp(machine_limits().cores / local_processes, 1, threads);
  // The same count everywhere gives the same rounding, and so the same decisions.
  MPI_Allreduce(&threads, &context.threads, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
  if (context.memory_limit == 0) context.memory_limit = context.memory_budget() / local_processes;
  return context;
}

bool Job::count_votes(Count purpose, int status) noexcept {
  constexpr Count kStatuses = 256;
  // One MPI_MAX answers everything. The failure code is largest for the lowest rank that failed,
  // and the maximum of ~purpose is the complement of the minimum purpose.
  const Count own_failure = status == 0 ? 0 : (size_ - rank_) * kStatuses + status;
  std::array<std::uint64_t, 3> most{own_failure, purpose, ~purpose};
  MPI_Allreduce(MPI_IN_PLACE, most.data(), most.size(), MPI_UINT64_T, MPI_MAX, MPI_COMM_WORLD);
  const std::uint64_t failure_code = most[0];
  const bool purposes_differ = most[1] != ~most[2];
  if (failure_code != 0) {
    failure_ = {static_cast<int>(failure_code % kStatuses), size_ - failure_code / kStatuses};
  } else if (purposes_differ) {
    // A process that is finishing has no error to print, so the lowest other rank prints it.
    std::uint64_t reporter = purpose == kFinishing ? size_ : rank_;
    MPI_Allreduce(MPI_IN_PLACE, &reporter, 1, MPI_UINT64_T, MPI_MIN, MPI_COMM_WORLD);
    failure_ = {1, reporter};
    return false;
  }
  return true;
}

void Job::vote(Count purpose) {
  if (failure_) throw PeerFailed();
  const bool is_in_step = count_votes(purpose, 0);
  if (!is_in_step)
    throw NumericalError(
        "the processes are out of step; give all the same options, on CPUs of one kind");
  if (failure_) throw PeerFailed();
}

Job::Outcome Job::finish(int status) noexcept {
  if (!failure_) count_votes(kFinishing, status);
  return failure_.value_or(Outcome{});
}

}  // namespace cubesvd::mpi
