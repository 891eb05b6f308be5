#pragma once

#include <memory>
#include <variant>

#include "cubesvd/data/vocabulary.hpp"
#include "cubesvd/tensor/tensor_operator.hpp"

namespace cubesvd {

/// A tensor with a label for every index.
class Dataset {
 public:
  using Tensor = std::variant<SparseTensor, DenseTensor>;

  /// @param times nothing, or the Unix time in seconds of each entry of a sparse tensor.
  /// @throws InvalidArgument if the parts do not agree in size.
  Dataset(Vocabularies modes, Tensor tensor, Buffer<double> times = {});

  [[nodiscard]] const Vocabularies& modes() const { return modes_; }
  [[nodiscard]] Shape shape() const { return shape_of(modes_); }
  [[nodiscard]] const Tensor& tensor() const { return tensor_; }
  /// @throws InvalidArgument if the tensor is dense.
  [[nodiscard]] const SparseTensor& sparse() const;
  /// One value per stored entry, or per cell of a dense tensor.
  [[nodiscard]] std::span<const double> values() const;
  [[nodiscard]] std::span<const double> times() const { return times_; }

  bool operator==(const Dataset&) const = default;

 private:
  Vocabularies modes_;
  Tensor tensor_;
  Buffer<double> times_;
};

/// The operator borrows `data`, which must outlive it.
[[nodiscard]] std::unique_ptr<TensorOperator> make_operator(const Dataset& data);
void make_operator(const Dataset&& temporary) = delete;

}  // namespace cubesvd
