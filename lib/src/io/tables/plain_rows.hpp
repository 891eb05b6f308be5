#pragma once

#include <deque>
#include <functional>

#include "cubesvd/base/buffer.hpp"
#include "cubesvd/io/batch_source.hpp"
#include "io/tables/row_splitter.hpp"

namespace cubesvd {

/// Splits the start of a text over the threads, for as long as each line is one good row.
///
/// A thread cannot know whether its first line lies inside a quoted field. But it does not, if all
/// lines before it were whole rows. So the result ends at the first line that is anything else.
class PlainRows {
 public:
  /// Whether the row that a splitter holds needs no remark.
  using IsPlain = std::function<bool(RowSplitter&)>;

  struct Taken {
    Count rows = 0;
    Count bytes = 0;
  };

  Taken split(std::string_view text, const RowSplitter& splitter,
              std::span<const ColumnRequest> requests, const IsPlain& is_plain);

  /// It points into the text, and is valid until the next `split`.
  [[nodiscard]] TextColumn column(Count request, Count rows) const {
    return {std::span(cells_[request]).first(rows)};
  }

 private:
  struct Part {
    std::string_view text;
    Count first_row = 0;
    Taken taken;
    /// The cells that the text does not hold as they are.
    std::deque<std::string> rewritten;
  };

  void split_part(Part& part, RowSplitter splitter, std::span<const ColumnRequest> requests,
                  const IsPlain& is_plain);

  std::vector<Part> parts_;
  std::vector<Buffer<std::string_view>> cells_;
};

}  // namespace cubesvd
