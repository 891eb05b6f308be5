#pragma once

#include "cubesvd/data/schema.hpp"
#include "cubesvd/mpi/job.hpp"
#include "cubesvd/tensor/sparse_tensor.hpp"

// The collective operations. Each calls `Job::vote` first, and throws what that throws.
namespace cubesvd::mpi {

/// Replaces `values` by their sums over all processes.
void sum(Job& job, std::span<double> values);
[[nodiscard]] double sum_of(Job& job, double value);
[[nodiscard]] double largest_of(Job& job, double value);

/// The union of all processes' `numbers`, ascending and distinct.
[[nodiscard]] std::vector<std::uint64_t> union_of(Job& job, std::span<const std::uint64_t> numbers);

/// Redistributes the entries so that each fiber along `mode` lies on one process, which then merges
/// repeated cells.
[[nodiscard]] SparseTensor gather_fibers(Job& job, const Shape& shape, Entries entries, Mode mode,
                                         const Context& context, Repeats repeats = Repeats::sum);

}  // namespace cubesvd::mpi
