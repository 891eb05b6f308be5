#include "io/tns.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "io/coordinate_lines.hpp"
#include "io/header_lines.hpp"

namespace cubesvd {
namespace {

std::vector<std::string_view> first_words(std::string_view text) {
  while (!text.empty()) {
    if (auto words = words_of(take_line(text)); !words.empty()) return words;
  }
  return {};
}

bool is_sptensor(const std::vector<std::string_view>& words) {
  return words.size() == 1 && words[0] == "sptensor";
}

LineFormat read_sptensor_header(HeaderLines& header) {
  header.skip();
  const Mode order = header.numbers(1, "the number of modes")[0];
  if (order < kMinOrder || order > kMaxOrder)
    header.fail(fmt::format("the tensor has {}, and {} to {} are allowed", counted(order, "mode"),
                            kMinOrder, kMaxOrder));
  LineFormat format{.order = order};
  std::ranges::copy(header.numbers(order, "the size of each mode"), format.largest.begin());
  format.declared_lines = header.numbers(1, "the number of entries")[0];
  return format;
}

}  // namespace

Result<Dataset> read_tns(TextStream& text, Missing missing, const Context& context) {
  HeaderLines header(text);
  const std::vector<std::string_view> first = header.peek();
  if (first.empty()) throw DataError(fmt::format("{}: the input has no entries", text.name()));
  LineFormat format =
      is_sptensor(first) ? read_sptensor_header(header) : LineFormat{.order = first.size() - 1};
  if (format.order < kMinOrder || format.order > kMaxOrder) {
    header.fail(
        fmt::format("the line has {}, where {} to {} indices and a value are expected, with spaces "
                    "between them",
                    counted(format.order + 1, "field"), kMinOrder, kMaxOrder));
  }
  format.missing = missing;
  return read_coordinate_lines(text, header.line(), format, context);
}

bool looks_like_tns(std::string_view text) {
  const auto words = first_words(text);
  return words.size() > kMinOrder &&
         std::ranges::all_of(words, [](auto word) { return to_number(word).has_value(); });
}

bool looks_like_sptensor(std::string_view text) { return is_sptensor(first_words(text)); }

}  // namespace cubesvd
