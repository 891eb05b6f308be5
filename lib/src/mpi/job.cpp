#include "cubesvd/mpi/job.hpp"

#include <mpi.h>

#include <algorithm>
#include <array>

#include "cubesvd/base/limits.hpp"

namespace cubesvd::mpi {

Job::Job() {
  int is_started = 0;
  MPI_Initialized(&is_started);
  owns_mpi_ = is_started == 0;
  if (int provided = 0; owns_mpi_)
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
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
  int neighbours = 1;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_size(machine, &neighbours);
  MPI_Comm_free(&machine);
  if (context.threads == 0) threads = std::clamp(machine_limits().cores / neighbours, 1, threads);
  // The same count everywhere gives the same rounding, and so the same decisions.
  MPI_Allreduce(&threads, &context.threads, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
  if (context.memory_limit == 0) context.memory_limit = context.memory_budget() / neighbours;
  return context;
}

bool Job::count_votes(Count purpose, int status) noexcept {
  constexpr Count kStatuses = 256;
  std::array<std::uint64_t, 3> most{status == 0 ? 0 : (size_ - rank_) * kStatuses + status, purpose,
                                    ~purpose};
  MPI_Allreduce(MPI_IN_PLACE, most.data(), most.size(), MPI_UINT64_T, MPI_MAX, MPI_COMM_WORLD);
  if (most[0] != 0) {
    failure_ = {static_cast<int>(most[0] % kStatuses), size_ - most[0] / kStatuses};
  } else if (most[1] != ~most[2]) {
    // A process that is finishing has no error to tell, so the first of the others tells it.
    std::uint64_t teller = purpose == ~Count{0} ? size_ : rank_;
    MPI_Allreduce(MPI_IN_PLACE, &teller, 1, MPI_UINT64_T, MPI_MIN, MPI_COMM_WORLD);
    failure_ = {1, teller};
    return false;
  }
  return true;
}

void Job::vote(Count purpose) {
  if (!failure_ && !count_votes(purpose, 0))
    throw NumericalError(
        "the processes are out of step; give all the same options, on CPUs of one kind");
  if (failure_) throw PeerFailed();
}

Job::Outcome Job::finish(int status) noexcept {
  if (!failure_) count_votes(~Count{0}, status);
  return failure_.value_or(Outcome{});
}

}  // namespace cubesvd::mpi
