#include "io/tensors/dense_input.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <numeric>

#include "cubesvd/base/error.hpp"
#include "io/columns/value_parser.hpp"

namespace cubesvd {
namespace {

// The indices, counted from 1, of the cell at `offset` in C order.
Shape labels_of_cell(const Shape& shape, Count offset) {
  Shape cell(shape.size());
  for (Mode mode = shape.size(); mode-- > 0;) {
    cell[mode] = static_cast<Index>(offset % shape[mode]) + 1;
    offset /= shape[mode];
  }
  return cell;
}

}  // namespace

Dataset label_array(DenseTensor array, const InputOptions& options, const std::string& source,
                    const Context& context) {
  if (array.order() < kMinOrder || array.values().empty()) {
    throw DataError(fmt::format(
        "{}: the array has the shape ({}), and a tensor needs {} modes or more, none of them empty",
        source, fmt::join(array.shape(), ", "), kMinOrder));
  }
  const Missing missing = options.missing;
  // `value` must refer into the array, because its address identifies the cell.
  const auto place_of = [&](const double& value) {
    return fmt::format(
        " in cell {} (counting from 1)",
        fmt::join(labels_of_cell(array.shape(), &value - array.values().data()), ","));
  };
  Count unknown = 0;
  for (double& value : array.values()) {
    if (options.needs_counts && value < 0)
      throw DataError(fmt::format("{}: {}", source, describe_negative(value, place_of(value))));
    if (std::isfinite(value)) continue;
    if (std::isinf(value) || missing == Missing::error) {
      throw DataError(fmt::format("{}: {}", source,
                                  describe_bad_value(fmt::to_string(value), place_of(value))));
    }
    if (missing == Missing::zero) value = 0;
    if (missing == Missing::ignore) ++unknown;
  }
  if (unknown == array.values().size()) throw DataError(source + ": every value is missing");
  Vocabularies modes;
  for (const Index size : array.shape()) modes.push_back(Vocabulary::counting(modes.size(), size));
  if (unknown == 0) return {std::move(modes), std::move(array)};
  return Dataset(std::move(modes), to_sparse(array, context, NAN)).as_partial();
}

}  // namespace cubesvd
