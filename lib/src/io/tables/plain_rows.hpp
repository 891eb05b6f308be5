#pragma once

#include <deque>
#include <functional>

#include "cubesvd/base/buffer.hpp"
#include "cubesvd/io/batch_source.hpp"
#include "io/tables/row_splitter.hpp"

namespace cubesvd {

/// The fast path for delimited text: splits lines in parallel, as long as each is one plain row.
///
/// A thread cannot know whether its first line lies inside a quoted field. That is ruled out only
/// if all earlier lines were whole rows, so the result ends before the first line that is not.
class PlainRows {
 public:
  /// Whether the row that a splitter holds can be taken as it is, with no notice and no error.
  using IsPlain = std::function<bool(RowSplitter&)>;

  struct Taken {
    Count rows = 0;
    Count bytes = 0;
  };

  /// Splits the leading plain rows of `text`, and returns how many rows and bytes they are.
  Taken split(std::string_view text, const RowSplitter& splitter,
              std::span<const ColumnRequest> requests, const IsPlain& is_plain);

  /// The cells of one request. They point into the text, and are valid until the next `split`.
  [[nodiscard]] TextColumn column(Count request, Count rows) const {
    return {std::span(cells_[request]).first(rows)};
  }

 private:
  struct Part {
    std::string_view text;
    Count first_row = 0;
    Taken taken;
    /// Storage for unescaped cells, which cannot point into the text.
    std::deque<std::string> rewritten;
  };

  void split_part(Part& part, RowSplitter splitter, std::span<const ColumnRequest> requests,
                  const IsPlain& is_plain);

  std::vector<Part> parts_;
  std::vector<Buffer<std::string_view>> cells_;
};

}  // namespace cubesvd
