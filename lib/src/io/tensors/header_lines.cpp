#include "io/tensors/header_lines.hpp"

#include <fmt/core.h>

#include "cubesvd/data/text.hpp"
#include "io/tensors/coordinate_lines.hpp"

namespace cubesvd {

std::vector<std::string_view> HeaderLines::peek() {
  while (true) {
    std::string_view rest = text_.window();
    const std::string_view first = take_line(rest);
    if (rest.empty() && !text_.is_final()) {
      text_.read_more(line_);
      continue;
    }
    std::vector<std::string_view> words = words_of(first);
    if (!words.empty()) text_.require_text(first, line_);
    if (!words.empty() || rest.empty()) return words;
    skip();
  }
}

void HeaderLines::skip() {
  std::string_view rest = text_.window();
  take_line(rest);
  text_.consume(text_.window().size() - rest.size());
  ++line_;
}

std::vector<std::uint64_t> HeaderLines::numbers(Count count, std::string_view what) {
  const std::vector<std::string_view> words = peek();
  std::vector<std::uint64_t> values;
  for (const std::string_view word : words) {
    if (const auto value = to_index(word)) values.push_back(*value);
  }
  if (words.size() != count || values.size() != count)
    fail(fmt::format("the line should be {}: {}", counted(count, "whole number"), what));
  skip();
  return values;
}

}  // namespace cubesvd
