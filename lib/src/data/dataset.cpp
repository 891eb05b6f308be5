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

Dataset Dataset::as_partial() && {
  std::ignore = sparse();
  is_partial_ = true;
  return std::move(*this);
}

Dataset Dataset::with_details(Mode mode, LabelDetails details) && {
  Vocabulary& labels = modes_.at(mode);
  labels = {labels.spec(), labels.labels(), std::move(details)};
  return std::move(*this);
}

Dataset Dataset::with_values(Buffer<double> values) const {
  if (std::holds_alternative<DenseTensor>(tensor_))
    return {modes_, DenseTensor(shape(), std::move(values))};
  Entries entries;
  entries.coordinates = sparse().entries().coordinates;
  entries.values = std::move(values);
  Dataset result(modes_, SparseTensor(shape(), std::move(entries)), times_);
  result.is_partial_ = is_partial_;
  return result;
}

std::unique_ptr<TensorOperator> make_operator(const Dataset& data) {
  if (const auto* dense = std::get_if<DenseTensor>(&data.tensor())) return make_operator(*dense);
  return make_operator(data.sparse(), data.is_partial());
}

}  // namespace cubesvd
