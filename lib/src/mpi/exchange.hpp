#pragma once

#include "cubesvd/data/schema.hpp"
#include "cubesvd/mpi/job.hpp"
#include "cubesvd/tensor/sparse_tensor.hpp"

// All that the processes tell each other. Each call votes first, and throws what the vote throws.
namespace cubesvd::mpi {

/// Replaces `values` by their sums over all processes.
void sum(Job& job, std::span<double> values);
[[nodiscard]] double sum_of(Job& job, double value);
[[nodiscard]] double largest_of(Job& job, double value);

/// The numbers of all processes, ascending and distinct.
[[nodiscard]] std::vector<std::uint64_t> union_of(Job& job, std::span<const std::uint64_t> numbers);

/// Trades entries until each fiber along `mode` lies on one process, which merges repeated cells.
[[nodiscard]] SparseTensor gather_fibers(Job& job, const Shape& shape, Entries entries, Mode mode,
                                         const Context& context, Repeats repeats = Repeats::sum);

}  // namespace cubesvd::mpi
