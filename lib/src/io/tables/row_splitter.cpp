#include "io/tables/row_splitter.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "io/files/text_stream.hpp"

namespace cubesvd {
namespace {

// The first quote of `text` that is not doubled.
Count find_lone_quote(std::string_view text) {
  Count place = text.find('"');
  while (place != std::string_view::npos && text.substr(place).starts_with("\"\"")) {
    place = text.find('"', place + 2);
  }
  return place;
}

// Halves the doubled quotes, and makes every line end LF.
std::string unescape(std::string_view text) {
  std::string result;
  for (Count i = 0; i < text.size(); ++i) {
    result += text[i] == '\r' ? '\n' : text[i];
    if (text[i] == '"' || text.substr(i).starts_with("\r\n")) ++i;
  }
  return result;
}

constexpr Count kMaskBytes = 64;

// Bit i is set if byte i of `text` is the delimiter, a line end or a quote.
std::uint64_t mask_of_marks(const char* text, char delimiter) {
  using Bytes = char __attribute__((vector_size(16)));
  // A comparison sets each matching byte to 0xFF. Keep one bit of each byte, and multiply to gather
  // the eight bits of a word in its top byte: a portable form of SSE's movemask.
  constexpr std::uint64_t kLowBits = 0x0101010101010101U;
  constexpr std::uint64_t kGathersLowBits = 0x0102040810204080U;
  std::uint64_t mask = 0;
#pragma GCC unroll 4
  for (Count first = 0; first < kMaskBytes; first += sizeof(Bytes)) {
    Bytes bytes;
    std::memcpy(&bytes, text + first, sizeof bytes);
    const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(
        (bytes == delimiter) | (bytes == '\n') | (bytes == '\r') | (bytes == '"'));
    mask |= ((low & kLowBits) * kGathersLowBits >> 56U |
             (high & kLowBits) * kGathersLowBits >> 56U << 8U)
            << first;
  }
  return mask;
}

}  // namespace

bool needs_formula_guard(std::string_view label) {
  label.remove_prefix(std::min(label.find_first_not_of('\''), label.size()));
  return label.find_first_of("=+-@\t\r") == 0 && !(label[0] == '-' && is_finite_number(label));
}

RowSplitter::RowSplitter(std::string delimiter, bool has_quoting)
    : delimiter_(std::move(delimiter)), has_quoting_(has_quoting) {
  if (delimiter_.empty() || delimiter_.find_first_of("\"\r\n") != std::string::npos) {
    throw InvalidArgument("a delimiter cannot be empty, or hold a quote or a line end");
  }
  for (const char c : {delimiter_[0], '\n', '\r'})
    may_end_field_[static_cast<unsigned char>(c)] = true;
}

// Finds the ends of fields from a bit mask of 64 bytes at a time. A loop over the bytes of each
// field would end on a mispredicted branch.
Count RowSplitter::split_unquoted(std::string_view text) {
  const char delimiter = delimiter_[0];
  if (std::endian::native != std::endian::little || delimiter_.size() > 1 || delimiter == ' ')
    return 0;
  fields_.clear();
  if (!unescaped_.empty()) unescaped_.clear();
  for (Count first = 0, start = 0; first + kMaskBytes < text.size(); first += kMaskBytes) {
    for (std::uint64_t marks = mask_of_marks(&text[first], delimiter); marks != 0;
         marks &= marks - 1) {
      const Count end = first + std::countr_zero(marks);
      if (text[end] == '"') return 0;
      std::string_view& field = fields_.emplace_back(&text[start], end - start);
      const auto is_visible = [](char c) { return c > ' ' && c <= '~'; };
      if (!field.empty() && !(is_visible(text[start]) && is_visible(text[end - 1])))
        field = trim(field);
      start = end + 1;
      if (text[end] == delimiter) continue;
      const bool is_crlf = text[end] == '\r' && text[start] == '\n';
      return start + (is_crlf ? 1 : 0);
    }
  }
  return 0;
}

RowSplitter::Row RowSplitter::split(std::string_view text, bool may_go_on) {
  if (const Count bytes = split_unquoted(text)) return {bytes};
  const auto fits = [&](const Row& row) {
    return !row.is_unclosed && fields_.size() >= expected_fields_ &&
           filled_width() <= expected_fields_;
  };
  const Row row = split_once(text, false);
  // Whether a row fits cannot be told before all of it has been read.
  if (may_go_on && row.bytes == text.size()) return row;
  if (expected_fields_ == 0 || fits(row) || !has_quoting_ ||
      text.substr(0, row.bytes).find("\\\"") == std::string_view::npos)
    return row;
  // The row has the wrong width and contains \", so try backslashes as escapes. If that does not
  // fit either, split once more to restore the fields of the first reading.
  const Row escaped = split_once(text, true);
  return fits(escaped) ? escaped : split_once(text, false);
}

RowSplitter::Row RowSplitter::split_once(std::string_view text, bool prefers_backslash) {
  fields_.clear();
  if (!unescaped_.empty()) unescaped_.clear();
  Row row;
  std::string_view rest = text;
  for (;; rest.remove_prefix(delimiter_.size())) {
    if (delimiter_ == " ") rest.remove_prefix(std::min(rest.find_first_not_of(' '), rest.size()));
    skip_blanks(rest);
    const bool is_quoted = has_quoting_ && rest.starts_with('"');
    bool is_taken = false;
    if (is_quoted && prefers_backslash) is_taken = take_backslashed(rest);
    if (is_quoted && !is_taken) is_taken = take_quoted(rest, row);
    if (!is_taken) take_bare(rest);
    if (row.is_unclosed || rest.empty() || is_line_end(rest[0])) break;
  }
  if (!row.is_unclosed) take_line(rest);
  row.bytes = text.size() - rest.size();
  return row;
}

Count RowSplitter::filled_width() const {
  Count width = fields_.size();
  while (width > 0 && fields_[width - 1].empty()) --width;
  return width;
}

bool RowSplitter::ends_field(std::string_view rest) const {
  return rest.empty() ||
         (may_end_field_[static_cast<unsigned char>(rest[0])] &&
          (delimiter_.size() == 1 || is_line_end(rest[0]) || rest.starts_with(delimiter_)));
}

void RowSplitter::skip_blanks(std::string_view& rest) const {
  while ((rest.starts_with(' ') || rest.starts_with('\t')) && !ends_field(rest)) {
    rest.remove_prefix(1);
  }
}

// Returns false, and takes nothing, if the quote turns out to be part of the field.
bool RowSplitter::take_quoted(std::string_view& rest, Row& row) {
  const Count length = find_lone_quote(rest.substr(1));
  std::string_view field = rest.substr(1, length);
  std::string_view after = rest.substr(std::min(field.size() + 2, rest.size()));
  skip_blanks(after);
  const bool is_closed = length != std::string_view::npos && ends_field(after);
  const bool has_line_end = std::ranges::any_of(field, is_line_end);

  // The second quote does not end the field, so the quotes are either escaped or ordinary text.
  if (!is_closed && length != std::string_view::npos && !has_line_end)
    return take_backslashed(rest);
  // The end of the text may have cut a long delimiter. Let the row reach that end, so that the
  // caller reads more.
  const bool may_be_cut = !is_closed && after.size() < delimiter_.size();
  rest = may_be_cut ? std::string_view{} : after;
  row.is_unclosed = !is_closed;
  if (!is_closed) return true;
  if (has_line_end || field.find('"') != std::string_view::npos) {
    field = unescaped_.emplace_back(unescape(field));
    row.inner_lines += std::ranges::count(field, '\n');
  }
  if (undoes_guards_ && field.starts_with('\'') && needs_formula_guard(field))
    field.remove_prefix(1);
  fields_.push_back(trim(field));
  return true;
}

// Takes a field like "12\" single" that closes on its own line, if `rest` starts with one.
bool RowSplitter::take_backslashed(std::string_view& rest) {
  std::string field;
  Count end = 1;
  for (; end < rest.size() && rest[end] != '"' && !is_line_end(rest[end]); ++end) {
    if (rest.substr(end).starts_with("\\\"")) ++end;
    field += rest[end];
  }
  const bool has_escapes = field.size() + 1 != end;
  if (end == rest.size() || rest[end] != '"' || !has_escapes) return false;
  std::string_view after = rest.substr(end + 1);
  skip_blanks(after);
  if (!ends_field(after)) return false;
  rest = after;
  fields_.push_back(trim(unescaped_.emplace_back(std::move(field))));
  return true;
}

void RowSplitter::take_bare(std::string_view& rest) {
  Count length = 0;
  for (;; ++length) {
    while (length < rest.size() && !may_end_field_[static_cast<unsigned char>(rest[length])])
      ++length;
    if (ends_field(rest.substr(length))) break;
  }
  fields_.push_back(trim(rest.substr(0, length)));
  rest.remove_prefix(length);
}

}  // namespace cubesvd
