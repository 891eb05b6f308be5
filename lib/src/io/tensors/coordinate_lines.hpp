#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "cubesvd/base/report.hpp"
#include "cubesvd/data/dataset.hpp"
#include "cubesvd/io/input_options.hpp"
#include "cubesvd/tensor/sparse_tensor.hpp"
#include "io/files/text_stream.hpp"
#include "io/tensors/index_labels.hpp"

namespace cubesvd {

/// One of several readers that divide an input among them. A number past the last takes nothing.
struct Share {
  Count number = 0;
  Count count = 1;
};

/// Entries whose coordinates are positions in `indices`, which ascend in each mode.
struct IndexedEntries {
  Entries entries;
  std::vector<std::vector<std::uint64_t>> indices;
};

/// What each line of a coordinate file holds: indices and a value, with blanks between them.
struct LineFormat {
  Mode order = 0;
  Missing missing = Missing::error;
  /// If not, each entry is 1.
  bool has_value = true;
  /// For a matrix: unless this is 0, each entry times this stands across the diagonal too.
  double mirror = 0;

  // What a header has promised.
  std::uint64_t least = 0;
  std::array<std::uint64_t, kMaxOrder> largest = unbounded();
  std::optional<Count> declared_lines;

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

/// The same, with the indices as labels.
[[nodiscard]] Result<Dataset> read_coordinate_lines(TextStream& text, Count line,
                                                    const LineFormat& format,
                                                    const Context& context);

/// The words of a line, up to any comment.
[[nodiscard]] std::vector<std::string_view> words_of(std::string_view line);

/// The value of a whole number that is not negative, also if it is written as "3.0" or "3e2".
[[nodiscard]] std::optional<std::uint64_t> to_index(std::string_view word);

}  // namespace cubesvd
