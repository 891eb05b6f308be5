#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cubesvd {

/// A label as a CSV field. A label that a spreadsheet would run as a formula is quoted and prefixed
/// with an apostrophe. The table reader removes that apostrophe again.
[[nodiscard]] std::string csv_field(std::string_view label);

/// Whether an output with this path is written as CSV. Standard output ("-") is.
[[nodiscard]] inline bool is_named_csv(std::string_view path) {
  return path == "-" || path.ends_with(".csv") || path.ends_with(".csv.gz");
}

/// The trimmed fields of one line of CSV, such as a list on a command line.
/// @throws InvalidArgument if a quote is not closed, or there is a second line.
[[nodiscard]] std::vector<std::string> split_csv_line(std::string_view line);

}  // namespace cubesvd
