#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cubesvd {

/// A label as a CSV field. If a spreadsheet would run it as a formula, it is put in quotes with
/// an apostrophe first, which the table reader takes off again.
[[nodiscard]] std::string csv_field(std::string_view label);

/// Whether an output of this name is CSV, as standard output is.
[[nodiscard]] inline bool is_named_csv(std::string_view path) {
  return path == "-" || path.ends_with(".csv") || path.ends_with(".csv.gz");
}

/// The trimmed fields of one line of CSV, such as a list on a command line.
/// @throws InvalidArgument if a quote is not closed, or there is a second line.
[[nodiscard]] std::vector<std::string> split_csv_line(std::string_view line);

}  // namespace cubesvd
