#pragma once

#include "cubesvd/base/report.hpp"
#include "cubesvd/data/vocabulary.hpp"
#include "cubesvd/io/input_options.hpp"
#include "cubesvd/mpi/job.hpp"
#include "cubesvd/tensor/sparse_tensor.hpp"
#include "cubesvd/tensor/tensor_operator.hpp"

// These calls, and the calls of the operators that they return, are collective: every process must
// make them, and all get the same result.
namespace cubesvd::mpi {

/// One tensor made of the `own` entries of all processes. It borrows `job`.
[[nodiscard]] std::unique_ptr<TensorOperator> distribute(Job& job, const Shape& shape, Entries own,
                                                         bool is_partial = false,
                                                         const Context& context = {},
                                                         Repeats repeats = Repeats::sum);

struct DistributedData {
  Vocabularies modes;
  std::unique_ptr<TensorOperator> tensor;
  Schema schema;
};

/// Reads .tns files, with each process reading its own part. With at least as many files as
/// processes, whole files are assigned round-robin. In a path, "{rank}" stands for the number of
/// the process, from 0, and only that process reads the file. Of `options`, only `missing`,
/// `aggregate`, `encoding` and `names` apply. It throws what `read_dataset` throws.
[[nodiscard]] Result<DistributedData> read_distributed(Job& job, std::span<const std::string> paths,
                                                       const InputOptions& options = {},
                                                       const Context& context = {});

}  // namespace cubesvd::mpi
