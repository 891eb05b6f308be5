#include "io/arrow/arrow_column.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "base/parallel.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "io/arrow/pandas_periods.hpp"
#include "io/columns/cells.hpp"
#include "io/columns/list_cell.hpp"
#include "io/times/periods.hpp"

namespace cubesvd {

// A slice of an array. Cells are read with memcpy, since Arrow recommends aligned buffers but does
// not promise them.
struct ArrowCells {
  template <class T>
  [[nodiscard]] T at(Count row) const {
    T value;
    std::memcpy(&value, static_cast<const char*>(array.buffers[1]) + (first + row) * sizeof(T),
                sizeof(T));
    return value;
  }
  [[nodiscard]] bool bit(int buffer, Count row) const {
    const auto* bytes = static_cast<const std::uint8_t*>(array.buffers[buffer]);
    const Count index = first + row;
    return ((bytes[index / 8] >> (index % 8)) & 1U) != 0;
  }
  [[nodiscard]] bool is_valid(Count row) const {
    return array.null_count == 0 || array.buffers[0] == nullptr || bit(0, row);
  }
  /// Where a cell of variable length starts.
  [[nodiscard]] Count start(Count row, bool is_large) const {
    return is_large ? at<std::int64_t>(row) : at<std::int32_t>(row);
  }

  const ArrowArray& array;
  Count first;
  Count rows;
};

namespace {

// If `format` is that of a number, calls `visit` with a zero of its C++ type and returns true.
template <class Visit>
bool visit_number(std::string_view format, const Visit& visit) {
  const auto is = [&](std::string_view code, auto zero) {
    if (format != code) return false;
    visit(zero);
    return true;
  };
  return is("c", std::int8_t{}) || is("C", std::uint8_t{}) || is("s", std::int16_t{}) ||
         is("S", std::uint16_t{}) || is("i", std::int32_t{}) || is("I", std::uint32_t{}) ||
         is("l", std::int64_t{}) || is("L", std::uint64_t{}) || is("f", 0.0F) || is("g", 0.0);
}

// A cell of the format "u" (string), "U" (string with 64-bit offsets) or "vu" (string view).
std::string_view text_in(std::string_view format, const ArrowCells& cells, Count row) {
  constexpr std::int32_t kLongestInline = 12;
  if (!cells.is_valid(row)) return {};
  const auto bytes = [&](Count buffer) {
    return static_cast<const char*>(cells.array.buffers[buffer]);
  };
  if (format != "vu") {
    const Count start = cells.start(row, format == "U");
    return {bytes(2) + start, cells.start(row + 1, format == "U") - start};
  }
  // A view starts with the length. A short text follows inline, and a long one is in a data buffer.
  using View = std::array<std::int32_t, 4>;
  const auto [length, prefix, buffer, offset] = cells.at<View>(row);
  return {length <= kLongestInline ? bytes(1) + sizeof(View) * (cells.first + row) + sizeof length
                                   : bytes(2 + buffer) + offset,
          static_cast<Count>(length)};
}

// How many units of a date or a timestamp make a second. Nothing for other formats.
std::optional<double> counts_per_second(std::string_view format) {
  if (format == "tdD") return 1.0 / 86'400;
  if (format == "tdm") return 1e3;
  if (!format.starts_with("ts") || format.size() <= 3) return std::nullopt;
  // Seconds, milliseconds, microseconds or nanoseconds.
  const Count unit = std::string_view("smun").find(format[2]);
  if (unit == std::string_view::npos) return std::nullopt;
  return std::pow(1e3, unit);
}

// The decimal places of a 128-bit decimal, whose format is "d:precision,places".
std::optional<Count> decimal_places(std::string_view format) {
  if (format.ends_with(",128")) format.remove_suffix(4);
  const auto places =
      format.starts_with("d:") ? to_number(format.substr(format.find(',') + 1)) : std::nullopt;
  return places >= 0 ? std::optional(static_cast<Count>(places.value_or(0))) : std::nullopt;
}

// The exact text of scaled / 10^places, without trailing zeros in its fraction.
std::string decimal_text(__int128_t scaled, Count places) {
  std::string digits = fmt::format("{:0{}}", scaled < 0 ? -scaled : scaled, places + 1);
  digits.insert(digits.size() - places, ".");
  digits.erase(digits.find_last_not_of('0') + 1);
  if (digits.back() == '.') digits.pop_back();
  return scaled < 0 ? '-' + digits : digits;
}

LabelType::Kind kind_of_format(std::string_view format) {
  using enum LabelType::Kind;
  if (format == "n") return unknown;
  if (format == "u" || format == "U" || format == "vu") return text;
  if (format == "b") return boolean;
  if (format == "f" || format == "g") return real;
  if (visit_number(format, [](auto) {})) return integer;
  if (decimal_places(format)) return decimal;
  if (!counts_per_second(format)) return other;
  return format.starts_with("td") ? date : time;
}

}  // namespace

LabelType label_type_of(const ArrowSchema& type) {
  constexpr std::int64_t kIsOrderedFlag = 1;
  if (is_arrow_list(type)) return label_type_of(*type.children[0]);
  if (type.dictionary != nullptr) {
    LabelType own = label_type_of(*type.dictionary);
    own.is_ordered = (type.flags & kIsOrderedFlag) != 0;
    return own;
  }
  if (const auto frequency = period_frequency(type)) return {LabelType::Kind::period, *frequency};
  const std::string_view format = type.format;
  const LabelType::Kind kind = kind_of_format(format);
  if (format == "f") return {kind, "float32"};
  // A zone follows the colon, as in "tsu:UTC".
  return {kind, std::string(kind == LabelType::Kind::time ? format.substr(4) : "")};
}

bool is_arrow_list(const ArrowSchema& type) {
  return type.format == std::string_view("+l") || type.format == std::string_view("+L");
}

template <class Number>
std::span<const double> ArrowColumn::numbers(const ArrowCells& cells, const Number& number) {
  numbers_.resize(cells.rows);
  parallel_for(cells.rows, [&](Count row) {
    numbers_[row] = cells.is_valid(row) ? static_cast<double>(number(row)) : NAN;
  });
  return numbers_;
}

template <class Text>
TextColumn ArrowColumn::spelled(const ArrowCells& cells, const Text& text) {
  spelled_.clear();
  for (Count row = 0; row < cells.rows; ++row)
    spelled_.add(cells.is_valid(row) ? text(row) : std::string());
  return spelled_.column();
}

Column ArrowColumn::read_inner(const ArrowSchema& type, const ArrowArray& array, ColumnUse use) {
  if (!inner_) inner_ = std::make_unique<ArrowColumn>();
  return inner_->read(type, array, 0, array.length, use);
}

Column ArrowColumn::read_categories(const ArrowSchema& type, const ArrowCells& cells,
                                    ColumnUse use) {
  const Column dictionary = read_inner(*type.dictionary, *cells.array.dictionary, use);
  codes_.resize(cells.rows);
  visit_number(type.format, [&]<class T>(T) {
    parallel_for(cells.rows, [&](Count row) {
      codes_[row] = cells.is_valid(row) ? static_cast<std::int32_t>(cells.at<T>(row)) : -1;
    });
  });
  // As text, times would lose their zone.
  if (const auto* times = std::get_if<TimeColumn>(&dictionary);
      times != nullptr && use == ColumnUse::times) {
    const auto seconds = numbers(cells, [&](Count row) {
      const auto code = static_cast<Count>(codes_[row]);
      return code < times->seconds.size() ? times->seconds[code] : NAN;
    });
    return TimeColumn{seconds, times->has_zone};
  }
  if (const auto* texts = std::get_if<TextColumn>(&dictionary))
    return CategoryColumn{texts->cells, codes_};
  std::string scratch;
  spelled_.clear();
  for (Count i = 0; i < static_cast<Count>(cells.array.dictionary->length); ++i)
    spelled_.add(cell_text(dictionary, i, scratch));
  return CategoryColumn{spelled_.column().cells, codes_};
}

Column ArrowColumn::read_lists(const ArrowSchema& type, const ArrowCells& cells) {
  const bool is_large = type.format == std::string_view("+L");
  const Column items = read_inner(*type.children[0], *cells.array.children[0], ColumnUse::labels);
  std::string scratch;
  return spelled(cells, [&](Count row) {
    JsonList list;
    for (Count i = cells.start(row, is_large); i < cells.start(row + 1, is_large); ++i)
      list.add(cell_text(items, i, scratch));
    return list.text();
  });
}

std::optional<Column> ArrowColumn::read_times(std::string_view format, const ArrowCells& cells) {
  const auto per_second = counts_per_second(format);
  if (!per_second) return std::nullopt;
  const auto seconds = numbers(cells, [&, divisor = *per_second](Count row) {
    if (format == "tdD") return 86'400.0 * cells.at<std::int32_t>(row);
    const long double exact = static_cast<long double>(cells.at<std::int64_t>(row)) / divisor;
    const long double whole = std::floor(exact);
    return within_second(static_cast<double>(whole), static_cast<double>(exact - whole));
  });
  const bool has_zone = format.size() > std::string_view("tsu:").size();
  return TimeColumn{seconds, has_zone};
}

std::optional<Column> ArrowColumn::read_decimals(std::string_view format, const ArrowCells& cells,
                                                 ColumnUse use) {
  const auto found = decimal_places(format);
  if (!found) return std::nullopt;
  const Count places = *found;
  if (use == ColumnUse::labels)
    return spelled(cells,
                   [&](Count row) { return decimal_text(cells.at<__int128_t>(row), places); });
  const long double divisor = std::pow(10.0L, places);
  return NumberColumn{numbers(cells, [&](Count row) {
    return static_cast<long double>(cells.at<__int128_t>(row)) / divisor;
  })};
}

std::optional<Column> ArrowColumn::read_numbers(std::string_view format, const ArrowCells& cells,
                                                ColumnUse use) {
  if (format == "b" && use != ColumnUse::labels)
    return NumberColumn{numbers(cells, [&](Count row) { return cells.bit(1, row); })};
  if (format == "b")
    return spelled(cells,
                   [&](Count row) { return std::string(cells.bit(1, row) ? "True" : "False"); });
  std::optional<Column> column;
  visit_number(format, [&]<class T>(T) {
    column = NumberColumn{numbers(cells, [&](Count row) { return cells.at<T>(row); })};
    // Use text where a double would change the number: it would round a long id, and would print a
    // float with digits that the float never had.
    const bool is_inexact =
        std::is_same_v<T, float> ||
        (std::is_integral_v<T> &&
         std::ranges::any_of(numbers_, [](double value) { return std::abs(value) >= 0x1p53; }));
    if (is_inexact &&
        (use == ColumnUse::labels || (use == ColumnUse::times && std::is_integral_v<T>)))
      column = spelled(cells, [&](Count row) {
        return std::isnan(numbers_[row]) ? "" : fmt::to_string(cells.at<T>(row));
      });
  });
  return column;
}

Column ArrowColumn::read(const ArrowSchema& type, const ArrowArray& array, Count first, Count rows,
                         ColumnUse use) {
  const std::string_view format = type.format;
  const ArrowCells cells{array, first + array.offset, rows};
  if (type.dictionary != nullptr) return read_categories(type, cells, use);
  if (const auto frequency = format == "l" ? period_frequency(type) : std::nullopt)
    return spelled(cells,
                   [&](Count row) { return period_text(cells.at<std::int64_t>(row), *frequency); });
  if (format == "u" || format == "U" || format == "vu" || format == "n") {
    texts_.resize(rows);
    parallel_for(rows, [&](Count row) {
      texts_[row] = format == "n" ? std::string_view{} : text_in(format, cells, row);
    });
    return TextColumn{texts_};
  }
  if (is_arrow_list(type)) return read_lists(type, cells);
  if (const auto column = read_times(format, cells)) return *column;
  if (const auto column = read_decimals(format, cells, use)) return *column;
  if (const auto column = read_numbers(format, cells, use)) return *column;
  throw DataError(fmt::format(
      "the column {} has the Arrow type {}, which cannot be read; cast it to text or a number",
      in_quotes(type.name != nullptr ? type.name : ""), in_quotes(format)));
}

}  // namespace cubesvd
