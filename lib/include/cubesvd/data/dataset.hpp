#pragma once

#include <memory>
#include <variant>

#include "cubesvd/data/event_table.hpp"
#include "cubesvd/data/mode_ref.hpp"
#include "cubesvd/data/schema.hpp"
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

  /// Derives the tensor from `events`, and keeps them.
  Dataset(Vocabularies modes, EventTable events, Repeats repeats, const Context& context = {});

  [[nodiscard]] const Vocabularies& modes() const { return modes_; }
  [[nodiscard]] Shape shape() const { return shape_of(modes_); }
  [[nodiscard]] const Tensor& tensor() const { return tensor_; }
  /// @throws InvalidArgument if the tensor is dense.
  [[nodiscard]] const SparseTensor& sparse() const;
  /// One value per stored entry, or per cell of a dense tensor.
  [[nodiscard]] std::span<const double> values() const;
  /// Nothing, or the latest time of each entry.
  [[nodiscard]] std::span<const double> times() const { return times_; }
  /// The rows that the entries were merged from. Null unless they were kept.
  [[nodiscard]] const std::shared_ptr<const EventTable>& events() const { return events_; }

  /// Whether a cell without an entry is unknown. Otherwise it is 0.
  [[nodiscard]] bool is_partial() const { return is_partial_; }

  /// How the rows became these cells.
  [[nodiscard]] const Schema& schema() const { return schema_; }
  [[nodiscard]] Dataset with_schema(Schema schema) &&;

  /// @throws InvalidArgument if the tensor is dense.
  [[nodiscard]] Dataset as_partial() &&;
  [[nodiscard]] Dataset with_details(const ModeRef& mode, LabelDetails details) &&;
  /// @param events those of exactly the cells of this tensor.
  [[nodiscard]] Dataset with_events(EventTable events) &&;
  /// @throws InvalidArgument unless they are as many as `values()`.
  [[nodiscard]] Dataset with_values(Buffer<double> values) const;

  /// Equal data is equal however it was read.
  bool operator==(const Dataset& other) const {
    return modes_ == other.modes_ && tensor_ == other.tensor_ && times_ == other.times_ &&
           is_partial_ == other.is_partial_;
  }

 private:
  Vocabularies modes_;
  Buffer<double> times_;
  Tensor tensor_;
  std::shared_ptr<const EventTable> events_;
  bool is_partial_ = false;
  Schema schema_;
};

/// The events of `data` if it has kept them, and else one event for each of its entries.
/// @throws InvalidArgument if the tensor is dense.
[[nodiscard]] std::shared_ptr<const EventTable> events_of(const Dataset& data,
                                                          const Context& context = {});

/// The operator borrows `data`, which must outlive it.
[[nodiscard]] std::unique_ptr<TensorOperator> make_operator(const Dataset& data);
void make_operator(const Dataset&& temporary) = delete;

}  // namespace cubesvd
