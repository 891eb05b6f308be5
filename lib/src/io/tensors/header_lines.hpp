#pragma once

#include <string_view>
#include <vector>

#include "cubesvd/data/schema.hpp"
#include "io/files/text_stream.hpp"

namespace cubesvd {

/// Reads the start of a coordinate file line by line, passing over blank lines and comments.
class HeaderLines {
 public:
  explicit HeaderLines(TextStream& text) : text_(text) {}

  /// The words of the next line, without consuming that line. Empty at the end of the file.
  [[nodiscard]] std::vector<std::string_view> peek();
  /// Consumes the line that `peek` gave.
  void skip();
  /// Consumes the next line, which must hold `count` whole numbers. `what` describes them in
  /// errors.
  [[nodiscard]] std::vector<std::uint64_t> numbers(Count count, std::string_view what);

  /// Consumes the rest of the file, which must hold `count` values. A missing value becomes NaN, if
  /// `missing` allows it.
  [[nodiscard]] Buffer<double> values(Count count, Missing missing);

  /// The number of the first line that is not consumed.
  [[nodiscard]] Count line() const { return line_; }
  [[noreturn]] void fail(std::string_view cause) const { text_.fail(line_, cause); }

 private:
  TextStream& text_;
  Count line_ = 1;
};

}  // namespace cubesvd
