#include "io/tns.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/dataset_builder.hpp"
#include "cubesvd/data/text.hpp"
#include "io/coordinate_lines.hpp"

namespace cubesvd {
namespace {

// Consumes blank lines and comments, and returns the first other line without consuming it.
std::string_view peek_line(TextStream& text, Count& line) {
  while (true) {
    std::string_view rest = text.window();
    const std::string_view first = take_line(rest);
    if (rest.empty() && !text.is_final()) {
      text.read_more(line);
      continue;
    }
    if (!words_of(first).empty()) return first;
    if (rest.empty()) throw DataError(fmt::format("{}: the input has no entries", text.name()));
    text.consume(text.window().size() - rest.size());
    ++line;
  }
}

}  // namespace

Result<Dataset> read_tns(TextStream& text, Missing missing, const Context& context) {
  Count line = 1;
  const std::string_view first = peek_line(text, line);
  text.require_text(first, line);
  const Mode order = words_of(first).size() - 1;
  if (order < kMinOrder || order > kMaxOrder) {
    text.fail(line, fmt::format("the line has {}, where {} to {} indices and a value are "
                                "expected, with spaces between them",
                                counted(order + 1, "field"), kMinOrder, kMaxOrder));
  }
  Coordinates read = read_coordinate_lines(text, line, {order, missing}, context);
  return make_dataset(std::move(read.modes), std::move(read.entries), Repeats::sum, {}, context);
}

bool looks_like_tns(std::string_view text) {
  while (!text.empty()) {
    const auto words = words_of(take_line(text));
    if (words.empty()) continue;
    return words.size() > kMinOrder &&
           std::ranges::all_of(words, [](auto word) { return to_number(word).has_value(); });
  }
  return false;
}

}  // namespace cubesvd
