#pragma once

#include "cubesvd/base/report.hpp"
#include "cubesvd/data/vocabulary.hpp"
#include "cubesvd/io/input_options.hpp"
#include "cubesvd/mpi/job.hpp"
#include "cubesvd/tensor/sparse_tensor.hpp"
#include "cubesvd/tensor/tensor_operator.hpp"

// Every process makes each of these calls, and each call of an operator. All get the same result.
namespace cubesvd::mpi {

/// The tensor whose entries all processes give together. It borrows `job`.
[[nodiscard]] std::unique_ptr<TensorOperator> distribute(Job& job, const Shape& shape, Entries own,
                                                         bool is_partial = false,
                                                         const Context& context = {},
                                                         Repeats repeats = Repeats::sum);

struct DistributedData {
  Vocabularies modes;
  std::unique_ptr<TensorOperator> tensor;
  Schema schema;
};

/// Reads .tns files, each process its own part. With at least as many files as processes, whole
/// files are dealt out. In a path, "{rank}" stands for the number of the process, from 0, which
/// alone reads that file. Of `options`, only `missing`, `aggregate`, `encoding` and `names` apply.
/// It throws what `read_dataset` throws.
[[nodiscard]] Result<DistributedData> read_distributed(Job& job, std::span<const std::string> paths,
                                                       const InputOptions& options = {},
                                                       const Context& context = {});

}  // namespace cubesvd::mpi
