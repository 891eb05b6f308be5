#include "cubesvd/data/weighting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"
#include "cubesvd/base/checked.hpp"
#include "cubesvd/data/filters.hpp"
#include "cubesvd/data/roles.hpp"
#include "cubesvd/data/text.hpp"
#include "tensor/entry_order.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

Mode term_mode(const Vocabularies& modes) {
  auto found = std::ranges::find_if(
      modes, [](const Vocabulary& mode) { return mode.spec().words.has_value(); });
  for (const Role role : {Role::term, Role::tag}) {
    if (found == modes.end())
      found = std::ranges::find_if(
          modes, [&](const Vocabulary& mode) { return role_of(mode.name()) == role; });
  }
  return found == modes.end() ? modes.size() - 1 : found - modes.begin();
}

Result<Dataset> by_tfidf(const Dataset& data, const Context& context) {
  const ThreadScope threads(context);
  const SparseTensor& x = data.sparse();
  const Mode mode = term_mode(data.modes());
  const auto terms = x.coordinates(mode);
  const Count documents = find_fibers(x, other_modes(x.order(), mode)).size();
  LabelDetails details = data.modes()[mode].details();
  details.weights.assign(x.shape()[mode], 0.0);
  for (Count i = 0; i < x.size(); ++i) details.weights[terms[i]] += x.values()[i] == 0 ? 0 : 1;
  for (double& weight : details.weights)
    weight = std::log(static_cast<double>(documents) / std::max(weight, 1.0));
  Buffer<double> values(x.size());
  for (Count i = 0; i < x.size(); ++i) values[i] = x.values()[i] * details.weights[terms[i]];
  Dataset result = data.with_values(std::move(values));
  const std::string notice = fmt::format("tf-idf takes {} as the terms, in {}",
                                         data.modes()[mode].name(), counted(documents, "document"));
  return {std::move(result).with_details(mode, std::move(details)), {.notices = {notice}}};
}

// Welford's running mean and variance, which a large mean does not spoil.
struct Moments {
  void add(double value) {
    const double step = value - mean;
    mean += step / ++count;
    squares += step * (value - mean);
  }

  double count = 0;
  double mean = 0;
  double squares = 0;
};

Result<Dataset> standardize_stored(const Dataset& data, Mode mode) {
  const Shape shape = data.shape();
  const auto* sparse = std::get_if<SparseTensor>(&data.tensor());
  const Count stride = sparse != nullptr ? 0 : strides_of(shape)[mode];
  const auto slice_of = [&](Count i) -> Count {
    return sparse != nullptr ? sparse->coordinates(mode)[i] : i / stride % shape[mode];
  };
  Buffer<double> values(data.values().begin(), data.values().end());
  // Each slice is scaled first, so that no square overflows.
  std::vector largest(shape[mode], 0.0);
  for (Count i = 0; i < values.size(); ++i)
    largest[slice_of(i)] = std::max(largest[slice_of(i)], std::abs(values[i]));
  std::vector<Moments> slices(shape[mode]);
  for (Count i = 0; i < values.size(); ++i) {
    if (values[i] != 0) values[i] /= largest[slice_of(i)];
    slices[slice_of(i)].add(values[i]);
  }
  for (Count i = 0; i < values.size(); ++i) {
    const Moments& slice = slices[slice_of(i)];
    values[i] =
        slice.squares > 0 ? (values[i] - slice.mean) / std::sqrt(slice.squares / slice.count) : 0;
  }
  Report report;
  if (const Count constant = std::ranges::count(slices, 0.0, &Moments::squares); constant > 0) {
    report.notices.push_back(fmt::format("{} of {} had no variance, and became 0",
                                         counted(constant, "slice"), data.modes()[mode].name()));
  }
  return {data.with_values(std::move(values)), std::move(report)};
}

}  // namespace

Result<Dataset> weighted(const Dataset& data, Weight weight, const Context& context) {
  if (weight == Weight::tfidf) return by_tfidf(as_sparse(data, context), context);
  Buffer<double> values(data.values().size());
  std::ranges::transform(data.values(), values.begin(), [&](double value) {
    if (weight == Weight::binary) return value == 0 ? 0.0 : 1.0;
    return std::copysign(std::log1p(std::abs(value)), value);
  });
  return {data.with_values(std::move(values)), {}};
}

Result<Dataset> standardized(const Dataset& data, Mode mode, const Context& context) {
  require_mode(data.shape(), mode);
  if (data.is_partial() || std::holds_alternative<DenseTensor>(data.tensor()))
    return standardize_stored(data, mode);
  context.require_memory(2 * dense_bytes(data.shape()),
                         "standardising, which fills in every absent cell,",
                         "pass --missing ignore to use only the cells given");
  return standardize_stored({data.modes(), to_dense(data.sparse(), context)}, mode);
}

}  // namespace cubesvd
