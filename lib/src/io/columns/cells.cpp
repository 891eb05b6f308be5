#include "io/columns/cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "io/times/periods.hpp"

namespace cubesvd {
namespace {

// Whether a column has `rows` cells, all of them in range. A time may be NaN, which means missing.
bool has_rows(const TextColumn& column, Count rows) { return column.cells.size() == rows; }
bool has_rows(const NumberColumn& column, Count rows) { return column.values.size() == rows; }
bool has_rows(const TimeColumn& column, Count rows) {
  return column.seconds.size() == rows && parallel_all(rows, [&](Count row) {
           return !(std::abs(column.seconds[row]) >= kLastSecond);
         });
}
bool has_rows(const CategoryColumn& column, Count rows) {
  return column.codes.size() == rows && parallel_all(rows, [&](Count row) {
           return column.codes[row] < std::ssize(column.dictionary);
         });
}

}  // namespace

ColumnBatch checked_batch(BatchSource& source, std::span<const ColumnRequest> requests) {
  ColumnBatch batch = source.next(requests);
  const auto is_whole = [&](const Column& column) {
    return std::visit([&](const auto& cells) { return has_rows(cells, batch.rows); }, column);
  };
  if (batch.rows > 0 &&
      (batch.columns.size() != requests.size() || !std::ranges::all_of(batch.columns, is_whole))) {
    throw InvalidArgument(source.name() +
                          ": a batch needs a column per request and a cell per row, with codes "
                          "inside their dictionary and times in seconds");
  }
  return batch;
}

std::string_view cell_text(const Column& column, Count row, std::string& scratch) {
  if (const auto* texts = std::get_if<TextColumn>(&column)) return trim(texts->cells[row]);
  if (const auto* categories = std::get_if<CategoryColumn>(&column)) {
    const std::int32_t code = categories->codes[row];
    return code < 0 ? std::string_view{} : trim(categories->dictionary[code]);
  }
  if (const auto* numbers = std::get_if<NumberColumn>(&column)) {
    const double number = numbers->values[row];
    // A whole number may be an id, so it is written without an exponent, and -0 is written as 0.
    if (std::abs(number) < 0x1p63 && number == std::floor(number)) {
      scratch = fmt::to_string(static_cast<std::int64_t>(number));
    } else {
      scratch = std::isnan(number) ? "" : fmt::to_string(number);
    }
    return scratch;
  }
  const double time = std::get<TimeColumn>(column).seconds[row];
  scratch = std::isnan(time) ? "" : iso_text(time);
  return scratch;
}

}  // namespace cubesvd
