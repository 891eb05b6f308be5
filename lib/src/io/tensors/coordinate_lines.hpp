#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "cubesvd/io/input_options.hpp"
#include "cubesvd/tensor/sparse_tensor.hpp"
#include "io/files/text_stream.hpp"
#include "io/tensors/index_labels.hpp"
#include "io/tensors/indexed_entries.hpp"

namespace cubesvd {

/// The part of an input that reader `number` of `count` readers takes. If `number` is `count` or
/// more, the share is empty.
struct Share {
  Count number = 0;
  Count count = 1;
};

/// The limit on the indices of a mode that a header declares but no entry uses.
inline constexpr Count kMostEmptySlices = 10'000'000;

/// What each line of a coordinate file holds: indices and a value, with blanks between them.
struct LineFormat {
  Mode order = 0;
  Missing missing = Missing::error;
  bool needs_counts = false;
  /// If false, a line has only indices, and its value is 1.
  bool has_value = true;
  /// For a matrix: each entry off the diagonal is also stored transposed, times this factor. It is
  /// 1 for symmetric, -1 for skew-symmetric, and 0 to store no transposed entries.
  double mirror = 0;

  // What the header declares: the range of the indices, and the number of entries.
  std::uint64_t least = 0;
  std::array<std::uint64_t, kMaxOrder> largest = unbounded();
  std::optional<Count> declared_lines;
  /// If true, `largest` holds the sizes, and every index within them is a label, even without
  /// entries.
  bool has_sizes = false;

  /// Every line is checked, but only this share of the entries is kept.
  Share share;

  static constexpr std::array<std::uint64_t, kMaxOrder> unbounded() {
    std::array<std::uint64_t, kMaxOrder> bounds{};
    bounds.fill(~std::uint64_t{0});
    return bounds;
  }
};

/// Reads the rest of `text` in parallel. `line` is the number of its first line. Blank lines are
/// skipped, and `#` or `%` starts a comment.
[[nodiscard]] IndexedEntries read_indexed_lines(TextStream& text, Count line,
                                                const LineFormat& format, const Context& context);

/// The words of a line, up to any comment.
[[nodiscard]] std::vector<std::string_view> words_of(std::string_view line);

/// A value, which may have Fortran's exponent, as in "1.0D+00". NaN if it is not a number.
[[nodiscard]] double to_value(std::string_view word);

/// The value of a whole number that is not negative, also if it is written as "3.0" or "3e2".
[[nodiscard]] std::optional<std::uint64_t> to_index(std::string_view word);

}  // namespace cubesvd
