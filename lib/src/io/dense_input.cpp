#include "io/dense_input.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "cubesvd/base/error.hpp"
#include "io/value_parser.hpp"

namespace cubesvd {
namespace {

Shape labels_of_cell(const Shape& shape, Count offset) {
  Shape cell(shape.size());
  for (Mode mode = shape.size(); mode-- > 0; offset /= shape[mode]) {
    cell[mode] = static_cast<Index>(offset % shape[mode]) + 1;
  }
  return cell;
}

}  // namespace

Dataset label_array(DenseTensor array, Missing missing, const std::string& source) {
  if (array.order() < kMinOrder || array.values().empty()) {
    throw DataError(fmt::format(
        "{}: the array has the shape ({}), and a tensor needs {} modes or more, none of them empty",
        source, fmt::join(array.shape(), ", "), kMinOrder));
  }
  for (double& value : array.values()) {
    if (std::isfinite(value)) continue;
    if (std::isinf(value) || missing == Missing::error) {
      const Shape cell = labels_of_cell(array.shape(), &value - array.values().data());
      throw DataError(fmt::format(
          "{}: {}", source,
          describe_bad_value(fmt::to_string(value),
                             fmt::format(" in cell {} (counting from 1)", fmt::join(cell, ",")))));
    }
    value = 0;
  }
  Vocabularies modes;
  for (const Index size : array.shape()) {
    std::vector<std::uint64_t> numbers(size);
    std::iota(numbers.begin(), numbers.end(), 1);
    modes.push_back(Vocabulary::of_numbers(modes.size(), numbers));
  }
  return {std::move(modes), std::move(array)};
}

}  // namespace cubesvd
