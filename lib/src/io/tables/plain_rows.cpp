#include "io/tables/plain_rows.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "cubesvd/data/text.hpp"
#include "io/files/text_stream.hpp"

namespace cubesvd {
namespace {

Count count_line_feeds(std::string_view text) {
  // Counting a block in one byte lets the compiler compare and add many bytes per SIMD instruction.
  constexpr Count kBlock = 240;
  Count count = 0;
  for (; text.size() >= kBlock; text.remove_prefix(kBlock)) {
    unsigned char own = 0;
    for (Count i = 0; i < kBlock; ++i) own += static_cast<unsigned char>(text[i] == '\n');
    count += own;
  }
  return count + std::ranges::count(text, '\n');
}

}  // namespace

void PlainRows::split_part(Part& part, RowSplitter splitter,
                           std::span<const ColumnRequest> requests, const IsPlain& is_plain) {
  if (!is_utf8(part.text) || part.text.find('\0') != std::string_view::npos) return;
  // Turn off the retry with backslash escapes: a field that the part's end cuts must stay unclosed.
  splitter.expect_fields(0);
  std::string_view rest = part.text;
  Count row = part.first_row;
  for (; !rest.empty(); ++row) {
    const auto [bytes, inner_lines, is_unclosed] = splitter.split(rest);
    if (is_unclosed || inner_lines > 0 || rest[bytes - 1] != '\n' || !is_plain(splitter)) break;
    const std::span fields = splitter.fields();
    const bool is_rewritten = splitter.has_rewritten_fields();
    for (Count i = 0; i < requests.size(); ++i) {
      std::string_view cell =
          requests[i].position < fields.size() ? fields[requests[i].position] : "";
      if (is_rewritten) cell = part.rewritten.emplace_back(cell);
      cells_[i][row] = cell;
    }
    rest.remove_prefix(bytes);
  }
  part.taken = {row - part.first_row, part.text.size() - rest.size()};
}

PlainRows::Taken PlainRows::split(std::string_view text, const RowSplitter& splitter,
                                  std::span<const ColumnRequest> requests,
                                  const IsPlain& is_plain) {
  // Give up if the cells' string views would take more than this many times the bytes of the text.
  constexpr Count kMostGrowth = 8;
  text = text.substr(0, text.rfind('\n') + 1);
  parts_.clear();
  for (const std::string_view lines : cut_at_lines(text, part_count(text.size())))
    parts_.push_back({lines});
  // Count the lines of each part, and then replace the counts by their exclusive prefix sums.
  for_each_part(parts_.size(),
                [&](Count i) { parts_[i].first_row = count_line_feeds(parts_[i].text); });
  Count lines = 0;
  for (Part& part : parts_) {
    const Count own_lines = part.first_row;
    part.first_row = lines;
    lines += own_lines;
  }
  if (lines * requests.size() * sizeof(std::string_view) > kMostGrowth * text.size()) return {};
  cells_.resize(requests.size());
  for (Buffer<std::string_view>& cells : cells_) {
    if (cells.size() < lines) cells = Buffer<std::string_view>(lines + lines / 4);
  }
  for_each_part(parts_.size(),
                [&](Count i) { split_part(parts_[i], splitter, requests, is_plain); });
  // The result ends in the first part that stopped early.
  Taken all;
  for (const Part& part : parts_) {
    all = {all.rows + part.taken.rows, all.bytes + part.taken.bytes};
    if (part.taken.bytes < part.text.size()) break;
  }
  return all;
}

}  // namespace cubesvd
