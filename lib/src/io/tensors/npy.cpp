#include "io/tensors/npy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "cubesvd/base/checked.hpp"
#include "cubesvd/data/label_table.hpp"
#include "cubesvd/data/text.hpp"
#include "io/tensors/coordinate_lines.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

static_assert(std::endian::native == std::endian::little);

// An IEEE 754 half-precision number: 1 sign bit, 5 exponent bits with a bias of 15, and 10 fraction
// bits.
struct Half {
  explicit operator double() const {
    const auto exponent = static_cast<int>(bits >> 10U & 0x1FU);
    const double fraction = bits & 0x3FFU;
    double value =
        exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
    if (exponent == 0x1F) value = fraction == 0 ? INFINITY : NAN;
    return (bits & 0x8000U) != 0 ? -value : value;
  }

  std::uint16_t bits;
};

template <class T>
void convert(const char* bytes, std::span<double> values) {
  for (double& value : values) {
    T number{};
    std::memcpy(&number, bytes, sizeof number);
    value = static_cast<double>(number);
    bytes += sizeof number;
  }
}

// A NumPy type. Its name is a letter for the kind and a digit for the size in bytes, such as "f8".
struct NumberType {
  std::string_view name;
  void (*convert)(const char*, std::span<double>);

  [[nodiscard]] Count size() const { return name[1] - '0'; }
};

constexpr std::array<NumberType, 12> kNumberTypes{{{"f8", convert<double>},
                                                   {"f4", convert<float>},
                                                   {"f2", convert<Half>},
                                                   {"i8", convert<std::int64_t>},
                                                   {"i4", convert<std::int32_t>},
                                                   {"i2", convert<std::int16_t>},
                                                   {"i1", convert<std::int8_t>},
                                                   {"u8", convert<std::uint64_t>},
                                                   {"u4", convert<std::uint32_t>},
                                                   {"u2", convert<std::uint16_t>},
                                                   {"u1", convert<std::uint8_t>},
                                                   {"b1", convert<std::uint8_t>}}};

class NpyReader {
 public:
  explicit NpyReader(ByteSource& source) : source_(source), header_(read_header()) {}

  DenseTensor read(const Context& context) {
    // The first character is the byte order, as in "<f8".
    const std::string_view descr = between(value_of("descr"), '\'', '\'');
    const auto* type =
        std::ranges::find(kNumberTypes, descr.substr(descr.empty() ? 0 : 1), &NumberType::name);
    if (type == kNumberTypes.end()) {
      fail(fmt::format("its values are of type {}; save real numbers, as with array.astype(float)",
                       in_quotes(descr)));
    }
    const bool is_fortran = value_of("fortran_order").starts_with("True");
    Shape shape = read_shape();
    if (dense_bytes(shape) / sizeof(double) * static_cast<double>(type->size()) >
        source_.most_bytes()) {
      fail(fmt::format("it is too short for the shape ({}) in its header", fmt::join(shape, ", ")));
    }
    context.require_memory((is_fortran ? 2 : 1) * dense_bytes(shape), "reading " + source_.name());

    Buffer<double> values(cell_count(shape));
    read_values(values, *type, descr[0] == '>', context);
    char extra_byte = 0;
    const bool has_extra_bytes = source_.read({&extra_byte, 1}) > 0;
    if (has_extra_bytes) fail("it goes on after the array");
    if (!is_fortran) return {std::move(shape), std::move(values)};
    // Fortran order is C order with the modes reversed.
    std::ranges::reverse(shape);
    std::vector<Mode> modes = all_modes(shape.size());
    std::ranges::reverse(modes);
    return permute_modes({std::move(shape), std::move(values)}, modes);
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const {
    throw DataError(fmt::format("{}: this .npy array cannot be read: {}", source_.name(), cause));
  }

  std::string take(Count count) {
    std::string bytes(count, '\0');
    if (source_.read(bytes) != count) fail("it is truncated");
    return bytes;
  }

  std::string read_header() {
    constexpr std::uint32_t kLongestDictionary = 1U << 16U;
    if (take(kNpyMagic.size()) != kNpyMagic) fail("it does not start as one");
    const char version = take(2)[0];
    if (version < 1 || version > 3) fail("its version is unknown");
    const std::string length_bytes = take(version == 1 ? 2 : 4);
    std::uint32_t length = 0;
    std::memcpy(&length, length_bytes.data(), length_bytes.size());
    if (length > kLongestDictionary) fail("its header is too long");
    std::string header = take(length);
    std::ranges::replace(header, '"', '\'');
    return header;
  }

  // The header is a Python dictionary. Returns the rest of it, from the value of `key` on.
  [[nodiscard]] std::string_view value_of(std::string_view key) const {
    const Count colon = header_.find(':', header_.find(fmt::format("'{}'", key)));
    if (colon == std::string::npos) fail(fmt::format("its header lacks '{}'", key));
    return trim(std::string_view(header_).substr(colon + 1));
  }

  [[nodiscard]] std::string_view between(std::string_view text, char open, char close) const {
    const Count end = text.find(close, 1);
    if (!text.starts_with(open) || end == std::string_view::npos) {
      fail("its header is not that of a plain array");
    }
    return text.substr(1, end - 1);
  }

  [[nodiscard]] Shape read_shape() const {
    std::string sizes(between(value_of("shape"), '(', ')'));
    // Python 2 wrote "3L".
    std::ranges::replace_if(
        sizes, [](char c) { return c == ',' || c == 'L'; }, ' ');
    Shape shape;
    for (const std::string_view word : words_of(sizes)) {
      const auto size = to_index(word);
      if (!size || *size > LabelTable::kMaxSize) fail("a size in its shape is out of range");
      shape.push_back(static_cast<Index>(*size));
    }
    if (shape.size() > kMaxOrder) fail(fmt::format("it has more than {} modes", kMaxOrder));
    return shape;
  }

  void read_values(std::span<double> values, const NumberType& type, bool is_big_endian,
                   const Context& context) {
    constexpr Count kBatch = 1U << 15U;
    while (!values.empty()) {
      const auto batch = values.first(std::min(values.size(), kBatch));
      std::string bytes = take(batch.size() * type.size());
      for (Count i = 0; is_big_endian && i < bytes.size(); i += type.size()) {
        std::ranges::reverse(std::span(bytes).subspan(i, type.size()));
      }
      type.convert(bytes.data(), batch);
      values = values.subspan(batch.size());
      context.check_stop();
    }
  }

  ByteSource& source_;
  std::string header_;
};

}  // namespace

DenseTensor read_npy(ByteSource& source, const Context& context) {
  return NpyReader(source).read(context);
}

std::string npy_header(std::span<const Index> shape, std::string_view type) {
  constexpr Count kAlignment = 64;
  // The magic string is followed by two bytes for the version, 1.0, and two for the header's
  // length.
  constexpr Count kPrefix = kNpyMagic.size() + 4;
  std::string text = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                 type, fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  text.append(kAlignment - 1 - (kPrefix + text.size()) % kAlignment, ' ');
  text += '\n';
  return std::string(kNpyMagic) + '\1' + '\0' + static_cast<char>(text.size() % 256) +
         static_cast<char>(text.size() / 256) + text;
}

}  // namespace cubesvd
