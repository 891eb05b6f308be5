#include "cubesvd/data/dataset.hpp"

#include "cubesvd/base/error.hpp"

namespace cubesvd {

Dataset::Dataset(Vocabularies modes, Tensor tensor, Buffer<double> times)
    : modes_(std::move(modes)), tensor_(std::move(tensor)), times_(std::move(times)) {
  if (std::visit([](const auto& x) { return x.shape(); }, tensor_) != shape()) {
    throw InvalidArgument("each index of a data set needs one label");
  }
  if (!times_.empty() &&
      (times_.size() != values().size() || !std::holds_alternative<SparseTensor>(tensor_))) {
    throw InvalidArgument("times need a sparse tensor, and one for each of its entries");
  }
}

const SparseTensor& Dataset::sparse() const {
  if (const auto* x = std::get_if<SparseTensor>(&tensor_)) return *x;
  throw InvalidArgument("this needs sparse data; convert it with as_sparse");
}

std::span<const double> Dataset::values() const {
  return std::visit([](const auto& x) { return x.values(); }, tensor_);
}

std::unique_ptr<TensorOperator> make_operator(const Dataset& data) {
  return std::visit([](const auto& x) { return make_operator(x); }, data.tensor());
}

}  // namespace cubesvd
