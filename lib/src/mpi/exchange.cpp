#include "mpi/exchange.hpp"

#include <mpi.h>

#include <algorithm>
#include <numeric>

#include "base/parallel.hpp"
#include "cubesvd/base/checked.hpp"
#include "cubesvd/base/random.hpp"
#include "data/repeats.hpp"
#include "tensor/shape.hpp"

namespace cubesvd::mpi {
namespace {

// The counts and displacements of one side of an MPI_Alltoallv.
struct Blocks {
  explicit Blocks(std::vector<int> sizes) : counts(std::move(sizes)) {
    for (const int count : counts) {
      starts.push_back(narrow<int>(total));
      total += count;
    }
  }

  std::vector<int> counts;
  std::vector<int> starts;
  Count total = 0;
};

// The process for each entry, by a hash of its fiber. That spreads the fibers evenly, however
// uneven the slices are.
Buffer<Index> owners_of(const Entries& entries, Mode mode, Count processes) {
  constexpr std::uint64_t kGoldenRatioMultiplier = 0x9e3779b97f4a7c15U;
  const std::vector<Mode> others = other_modes(entries.coordinates.size(), mode);
  Buffer<Index> owners(entries.size());
  parallel_for(owners.size(), [&](Count entry) {
    std::uint64_t hash = 0;
    for (const Mode other : others)
      hash = (hash + entries.coordinates[other][entry]) * kGoldenRatioMultiplier;
    owners[entry] = static_cast<Index>(Random(hash).below(processes));
  });
  return owners;
}

// Sends each item to its owner, and replaces `items` by those received. The entries' arrays are
// sent one at a time, so that the entries are never held twice.
template <class T>
void all_to_all(Job& job, Buffer<T>& items, MPI_Datatype type, std::span<const Index> owners,
                const Blocks& sent, const Blocks& received) {
  Buffer<T> by_owner(items.size());
  std::vector<int> next = sent.starts;
  for (Count entry = 0; entry < owners.size(); ++entry) {
    const int position = next[owners[entry]]++;
    by_owner[position] = items[entry];
  }
  // Free the old array before the new one is allocated.
  items = Buffer<T>();
  items.resize(received.total);
  job.vote(sizeof(T));
  MPI_Alltoallv(by_owner.data(), sent.counts.data(), sent.starts.data(), type, items.data(),
                received.counts.data(), received.starts.data(), type, MPI_COMM_WORLD);
}

}  // namespace

void sum(Job& job, std::span<double> values) {
  // MPI allocates a workspace as large as the message, so long arrays go in chunks.
  constexpr Count kMostAtOnce = Count{1} << 20U;
  job.vote(values.size());
  for (Count first = 0; first < values.size(); first += kMostAtOnce)
    MPI_Allreduce(MPI_IN_PLACE, &values[first],
                  static_cast<int>(std::min(kMostAtOnce, values.size() - first)), MPI_DOUBLE,
                  MPI_SUM, MPI_COMM_WORLD);
}

double sum_of(Job& job, double value) {
  sum(job, {&value, 1});
  return value;
}

double largest_of(Job& job, double value) {
  job.vote(0);
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return value;
}

// Each process broadcasts its numbers in turn. The sets overlap so much that gathering all at once
// would take many times the memory of their union.
std::vector<std::uint64_t> union_of(Job& job, std::span<const std::uint64_t> numbers) {
  std::vector<std::uint64_t> all;
  for (Count root = 0; root < job.size(); ++root) {
    const bool is_mine = root == job.rank();
    // Only the root gives a size, so the maximum tells it to all.
    const double size = largest_of(job, is_mine ? static_cast<double>(numbers.size()) : 0);
    std::vector<std::uint64_t> theirs(static_cast<Count>(size));
    if (is_mine) std::ranges::copy(numbers, theirs.begin());
    const int count = narrow<int>(theirs.size());
    job.vote(theirs.size());
    MPI_Bcast(theirs.data(), count, MPI_UINT64_T, static_cast<int>(root), MPI_COMM_WORLD);
    std::vector<std::uint64_t> merged;
    std::ranges::set_union(all, theirs, std::back_inserter(merged));
    all = std::move(merged);
  }
  return all;
}

SparseTensor gather_fibers(Job& job, const Shape& shape, Entries entries, Mode mode,
                           const Context& context, Repeats repeats) {
  if (job.size() > 1) {
    const ThreadScope threads(context);
    // MPI counts are ints, so this throws if there are too many entries.
    std::ignore = narrow<int>(entries.size());
    const Buffer<Index> owners = owners_of(entries, mode, job.size());
    std::vector outgoing(job.size(), 0);
    for (const Index owner : owners) ++outgoing[owner];
    std::vector incoming(job.size(), 0);
    job.vote(mode);
    MPI_Alltoall(outgoing.data(), 1, MPI_INT, incoming.data(), 1, MPI_INT, MPI_COMM_WORLD);
    const Blocks sent(std::move(outgoing));
    const Blocks received(std::move(incoming));
    context.require_memory(sorting_memory(shape.size(), received.total),
                           "one process's share of the entries", "use more machines");
    all_to_all(job, entries.values, MPI_DOUBLE, owners, sent, received);
    for (auto& indices : entries.coordinates)
      all_to_all(job, indices, MPI_UINT32_T, owners, sent, received);
  }
  return merge_repeats(shape, std::move(entries), repeats, context);
}

}  // namespace cubesvd::mpi
