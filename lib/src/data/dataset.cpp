#include "cubesvd/data/dataset.hpp"

#include "cubesvd/base/error.hpp"

namespace cubesvd {

Dataset::Dataset(Vocabularies modes, Tensor tensor, Buffer<double> times)
    : modes_(std::move(modes)), times_(std::move(times)), tensor_(std::move(tensor)) {
  if (std::visit([](const auto& x) { return x.shape(); }, tensor_) != shape()) {
    throw InvalidArgument("each index of a data set needs one label");
  }
  if (!times_.empty() &&
      (times_.size() != values().size() || !std::holds_alternative<SparseTensor>(tensor_))) {
    throw InvalidArgument("times need a sparse tensor, and one for each of its entries");
  }
}

Dataset::Dataset(Vocabularies modes, EventTable events, Repeats repeats, const Context& context)
    : modes_(std::move(modes)),
      tensor_(events.to_tensor(repeats, context, &times_)),
      events_(std::make_shared<const EventTable>(std::move(events))),
      schema_{.repeats = repeats} {
  if (events_->shape() != shape())
    throw InvalidArgument("each index of a data set needs one label");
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
  schema_.missing = Missing::ignore;
  return std::move(*this);
}

Dataset Dataset::with_schema(Schema schema) && {
  schema_ = std::move(schema);
  return std::move(*this);
}

Dataset Dataset::with_details(const ModeRef& mode, LabelDetails details) && {
  Vocabulary& labels = modes_[mode.in(modes_)];
  labels = labels.with_details(std::move(details));
  return std::move(*this);
}

Dataset Dataset::with_events(EventTable events) && {
  events_ = std::make_shared<const EventTable>(std::move(events));
  return std::move(*this);
}

Dataset Dataset::with_values(Buffer<double> values) const {
  if (std::holds_alternative<DenseTensor>(tensor_))
    return Dataset(modes_, DenseTensor(shape(), std::move(values))).with_schema(schema_);
  Entries entries;
  entries.coordinates = sparse().entries().coordinates;
  entries.values = std::move(values);
  Dataset result(modes_, SparseTensor(shape(), std::move(entries)), times_);
  result.events_ = events_;
  result.is_partial_ = is_partial_;
  return std::move(result).with_schema(schema_);
}

std::shared_ptr<const EventTable> events_of(const Dataset& data, const Context& context) {
  if (data.events()) return data.events();
  return std::make_shared<const EventTable>(data.shape(), data.sparse().entries(), data.times(),
                                            context);
}

std::unique_ptr<TensorOperator> make_operator(const Dataset& data) {
  if (const auto* dense = std::get_if<DenseTensor>(&data.tensor())) return make_operator(*dense);
  return make_operator(data.sparse(), data.is_partial());
}

}  // namespace cubesvd
