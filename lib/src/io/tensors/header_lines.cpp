#include "io/tensors/header_lines.hpp"

#include <fmt/format.h>

#include <cmath>

#include "cubesvd/data/text.hpp"
#include "io/columns/value_parser.hpp"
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

// The buffer grows as values arrive, so a header with false sizes cannot cause a huge allocation.
Buffer<double> HeaderLines::values(Count count, Missing missing) {
  Buffer<double> values;
  for (auto words = peek(); !words.empty(); words = peek()) {
    for (const std::string_view word : words) {
      const double value = to_value(word);
      if (!std::isfinite(value) && (missing == Missing::error || !is_missing_value(word)))
        fail(describe_bad_value(word));
      if (values.size() == count)
        fail(fmt::format("there are more than the {} values that the header gives", count));
      values.push_back(value);
    }
    skip();
  }
  if (values.size() < count)
    fail(fmt::format("the file ends after {} of {} values", values.size(), count));
  return values;
}

}  // namespace cubesvd
