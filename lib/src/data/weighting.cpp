#include "cubesvd/data/weighting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"
#include "cubesvd/base/checked.hpp"
#include "cubesvd/data/filters.hpp"
#include "cubesvd/data/roles.hpp"
#include "cubesvd/data/text.hpp"
#include "cubesvd/data/value_scale.hpp"
#include "data/moments.hpp"
#include "tensor/entry_order.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

// The mode of words, or else one that is named like terms, or else like tags, or else the last.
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

// Calls `visit(cell, value)` for each stored value, in order.
template <class Visit>
void for_each_value(const Dataset& data, const Visit& visit) {
  const auto* sparse = std::get_if<SparseTensor>(&data.tensor());
  const Shape shape = data.shape();
  Shape cell(shape.size(), 0);
  Count entry = 0;
  for (const double value : data.values()) {
    if (sparse != nullptr) sparse->entries().read_cell(entry, cell);
    visit(cell, value);
    if (sparse == nullptr) next_cell(cell, shape);
    ++entry;
  }
}

using ScaleStep = double (ValueScale::*)(std::span<const Index>, double) const;

Dataset apply_scale_step(const Dataset& data, ScaleStep step) {
  const ValueScale scale(data.schema().weight, data.modes());
  Buffer<double> values;
  values.reserve(data.values().size());
  for_each_value(
      data, [&](const Shape& cell, double value) { values.push_back((scale.*step)(cell, value)); });
  return data.with_values(std::move(values));
}

Result<Dataset> with_idf(Dataset data, const Context& context) {
  const ThreadScope threads(context);
  const SparseTensor& x = data.sparse();
  const Mode mode = term_mode(data.modes());
  const auto terms = x.coordinates(mode);
  const Count documents = find_fibers(x, other_modes(x.order(), mode)).size();
  LabelDetails details = data.modes()[mode].details();
  // `weights` first counts the documents that have each term, and then becomes the idf.
  details.weights.assign(x.shape()[mode], 0.0);
  for (Count i = 0; i < x.size(); ++i) details.weights[terms[i]] += x.values()[i] == 0 ? 0 : 1;
  for (double& weight : details.weights)
    weight = std::log(static_cast<double>(documents) / std::max(weight, 1.0));

  const std::string notice = fmt::format("tf-idf takes {} as the terms, in {}",
                                         data.modes()[mode].name(), counted(documents, "document"));
  Schema schema = data.schema();
  schema.documents = documents;
  return {std::move(data).with_details(mode, std::move(details)).with_schema(std::move(schema)),
          {.notices = {notice}}};
}

Result<Dataset> standardize_stored(Dataset data, Mode mode) {
  std::vector<Moments> slices(data.modes()[mode].size());
  for_each_value(data, [&](const Shape& cell, double value) { slices[cell[mode]].add(value); });
  LabelDetails details = data.modes()[mode].details();
  for (const Moments& slice : slices) {
    details.means.push_back(slice.mean());
    details.deviations.push_back(slice.deviation());
  }

  Report report;
  if (const Count constant = std::ranges::count(details.deviations, 0.0); constant > 0) {
    report.notices.push_back(fmt::format("{} of {} had no variance, and became 0",
                                         counted(constant, "slice"), data.modes()[mode].name()));
  }
  return {apply_scale_step(std::move(data).with_details(mode, std::move(details)),
                           &ValueScale::standardize),
          std::move(report)};
}

}  // namespace

Result<Dataset> weighted(Dataset data, Weight weight, const Context& context) {
  if (!ValueScale(data.schema().weight, data.modes()).is_identity())
    throw InvalidArgument("data takes one `weight`, and before `standardize`");
  Report report;
  if (weight == Weight::tfidf)
    data = report.take(with_idf(as_sparse(std::move(data), context), context));
  Schema schema = data.schema();
  schema.weight = weight;
  return {apply_scale_step(std::move(data).with_schema(std::move(schema)), &ValueScale::weigh),
          std::move(report)};
}

Result<Dataset> standardized(Dataset data, const ModeRef& mode, const Context& context) {
  const Mode position = mode.in(data.modes());
  if (ValueScale({}, data.modes()).standardized_mode())
    throw InvalidArgument("data can be standardised only once");
  if (!data.is_partial() && std::holds_alternative<SparseTensor>(data.tensor())) {
    context.require_memory(2 * dense_bytes(data.shape()),
                           "standardising, which fills in every absent cell,",
                           "pass `missing=ignore` to use only the cells given");
    data = Dataset(data.modes(), to_dense(data.sparse(), context)).with_schema(data.schema());
  }
  return standardize_stored(std::move(data), position);
}

}  // namespace cubesvd
