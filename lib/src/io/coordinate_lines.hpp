#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cubesvd/io/input_options.hpp"
#include "cubesvd/tensor/sparse_tensor.hpp"
#include "io/index_labels.hpp"
#include "io/text_stream.hpp"

namespace cubesvd {

/// What each line of a coordinate file holds: indices and a value, with blanks between them.
struct LineFormat {
  Mode order = 0;
  Missing missing = Missing::error;
};

struct Coordinates {
  Vocabularies modes;
  Entries entries;
};

/// Reads the rest of `text`, which starts at `line`, over all threads.
/// Blank lines are passed over, and so is what follows a `#` or a `%`.
[[nodiscard]] Coordinates read_coordinate_lines(TextStream& text, Count line,
                                                const LineFormat& format, const Context& context);

/// The words of a line, up to any comment.
[[nodiscard]] std::vector<std::string_view> words_of(std::string_view line);

/// The value of a whole number that is not negative, also if it is written as "3.0" or "3e2".
[[nodiscard]] std::optional<std::uint64_t> to_index(std::string_view word);

}  // namespace cubesvd
