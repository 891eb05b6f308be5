#include "io/tensors/coordinates_input.hpp"

#include <fmt/format.h>

#include <cmath>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/dataset_builder.hpp"
#include "io/columns/value_parser.hpp"

namespace cubesvd {

Result<Dataset> merge_coordinates(const Coordinates& given, const InputOptions& options,
                                  Repeats repeats, const Context& context) {
  Entries entries(given.modes.size());
  Shape cell(given.modes.size());
  for (Count entry = 0; entry < given.entries.size(); ++entry) {
    const double value = given.entries.values[entry];
    const auto place = [&] { return fmt::format(" at position {}", entry); };
    if (std::isinf(value) || (std::isnan(value) && options.missing == Missing::error))
      throw DataError(describe_bad_value(fmt::to_string(value), place()));
    if (options.needs_counts && value < 0) throw DataError(describe_negative(value, place()));
    if (std::isnan(value) && options.missing == Missing::ignore) continue;
    given.entries.read_cell(entry, cell);
    entries.add(cell, std::isnan(value) ? 0 : value);
  }
  if (entries.size() == 0) throw DataError("every value is missing");
  return make_dataset(given.modes, std::move(entries), repeats, {}, context);
}

}  // namespace cubesvd
