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

/// One of several readers that divide an input among them. A number past the last takes nothing.
struct Share {
  Count number = 0;
  Count count = 1;
};

/// The most indices of a mode that a header may declare, and no entry use.
inline constexpr Count kMostEmptySlices = 10'000'000;

/// What each line of a coordinate file holds: indices and a value, with blanks between them.
struct LineFormat {
  Mode order = 0;
  Missing missing = Missing::error;
  bool needs_counts = false;
  /// If not, each entry is 1.
  bool has_value = true;
  /// For a matrix: unless this is 0, each entry times this stands across the diagonal too.
  double mirror = 0;

  // What a header has promised.
  std::uint64_t least = 0;
  std::array<std::uint64_t, kMaxOrder> largest = unbounded();
  std::optional<Count> declared_lines;
  /// `largest` holds the sizes, so each index up to them is a label, whether it has entries or not.
  bool has_sizes = false;

  /// Every line is checked, but only this share of the entries is kept.
  Share share;

  static constexpr std::array<std::uint64_t, kMaxOrder> unbounded() {
    std::array<std::uint64_t, kMaxOrder> bounds{};
    bounds.fill(~std::uint64_t{0});
    return bounds;
  }
};

/// Reads the rest of `text`, which starts at `line`, over all threads.
/// Blank lines are passed over, and so is what follows a `#` or a `%`.
[[nodiscard]] IndexedEntries read_indexed_lines(TextStream& text, Count line,
                                                const LineFormat& format, const Context& context);

/// The words of a line, up to any comment.
[[nodiscard]] std::vector<std::string_view> words_of(std::string_view line);

/// A value, which may have Fortran's exponent, as in "1.0D+00". NaN if it is not a number.
[[nodiscard]] double to_value(std::string_view word);

/// The value of a whole number that is not negative, also if it is written as "3.0" or "3e2".
[[nodiscard]] std::optional<std::uint64_t> to_index(std::string_view word);

}  // namespace cubesvd
