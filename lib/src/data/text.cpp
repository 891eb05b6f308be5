#include "cubesvd/data/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <memory>

#include "cubesvd/base/error.hpp"
#include "cubesvd/base/options.hpp"
#include "data/code_points.hpp"
#include "data/digits.hpp"

namespace cubesvd {
namespace {

bool is_ascii(std::string_view text) {
  unsigned char bits = 0;
  for (const char c : text) bits |= static_cast<unsigned char>(c);
  return bits < 0x80;
}

bool is_continuation(char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80; }

bool is_visible_ascii(char c) { return c > ' ' && c <= '~'; }

bool starts_with_space(std::string_view text) {
  constexpr utf8proc_int32_t kZeroWidthSpace = 0x200B;
  constexpr utf8proc_int32_t kByteOrderMark = 0xFEFF;
  const auto point = take_code_point(text).value;
  return (point >= '\t' && point <= '\r') || point == kZeroWidthSpace || point == kByteOrderMark ||
         (point > 0 && utf8proc_category(point) == UTF8PROC_CATEGORY_ZS);
}

bool is_control(utf8proc_int32_t point) {
  // The two ranges hold the line and paragraph separators and the bidirectional controls, which can
  // reorder the rest of a line.
  return utf8proc_category(point) == UTF8PROC_CATEGORY_CC || (point >= 0x2028 && point <= 0x202E) ||
         (point >= 0x2066 && point <= 0x2069);
}

// Normalisation sorts the combining marks on a letter in quadratic time, so their number is
// limited.
void require_few_accents(std::string_view text) {
  constexpr Count kMostAccents = 1000;
  Count accents = 0;
  // The scan stops once the rest is too short to exceed the limit.
  for (std::string_view rest = text; rest.size() + accents > kMostAccents && !rest.empty();) {
    const utf8proc_category_t category =
        utf8proc_category(std::max(take_code_point(rest).value, 0));
    const bool is_accent = category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_MC;
    accents = is_accent ? accents + 1 : 0;
    if (accents > kMostAccents)
      throw LimitExceeded(fmt::format("the text {} has over {} accents on one letter",
                                      in_quotes(text), kMostAccents));
  }
}

std::string map_text(std::string_view text, unsigned options) {
  require_few_accents(text);
  utf8proc_uint8_t* mapped = nullptr;
  const auto length =
      utf8proc_map(as_utf8(text), static_cast<utf8proc_ssize_t>(text.size()), &mapped,
                   static_cast<utf8proc_option_t>(options | UTF8PROC_STABLE | UTF8PROC_COMPOSE));
  const std::unique_ptr<void, decltype(&std::free)> owner(mapped, &std::free);
  if (length < 0) throw DataError(fmt::format("the text {} is not UTF-8", in_quotes(text)));
  return {mapped, mapped + length};
}

}  // namespace

bool is_utf8(std::string_view text) {
  if (is_ascii(text)) return true;
  while (!text.empty()) {
    if (take_code_point(text).value < 0) return false;
  }
  return true;
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && !is_visible_ascii(text.front()) && starts_with_space(text))
    take_code_point(text);
  while (!text.empty() && !is_visible_ascii(text.back())) {
    Count last = text.size() - 1;
    while (last > 0 && is_continuation(text[last])) --last;
    std::string_view tail = text.substr(last);
    if (!starts_with_space(tail)) break;
    // Stray bytes after a space are not UTF-8. They stay, so that the reader refuses them.
    take_code_point(tail);
    if (!tail.empty()) break;
    text = text.substr(0, last);
  }
  return text;
}

std::string normalize_label(std::string_view text) {
  text = trim(text);
  return is_ascii(text) ? std::string(text) : map_text(text, 0);
}

std::string fold_case(std::string_view text) {
  if (!is_ascii(text)) return map_text(trim(text), UTF8PROC_CASEFOLD);
  std::string folded(trim(text));
  for (char& c : folded) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return folded;
}

std::optional<double> to_number(std::string_view text) {
  // A fast path for ids, counts and Unix times: integers short enough for a double to hold exactly.
  if (constexpr Count kExactDigits = 15; !text.empty() && text.size() <= kExactDigits) {
    const Digits start = text.size() >= 8 ? leading_digits(text.data()) : Digits{};
    std::int64_t whole = start.value;
    Count digits = start.count;
    for (; digits < text.size() && text[digits] >= '0' && text[digits] <= '9'; ++digits)
      whole = 10 * whole + (text[digits] - '0');
    if (digits == text.size()) return static_cast<double>(whole);
  }
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  return value;
}

bool is_finite_number(std::string_view text) {
  return std::isfinite(to_number(text).value_or(NAN));
}

bool is_iso_date(std::string_view text) {
  constexpr std::string_view kForm = "0000-00";
  return std::ranges::equal(text.substr(0, kForm.size()), kForm, [](char c, char form) {
    return form == '0' ? c >= '0' && c <= '9' : c == form;
  });
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const CodePoint point = take_code_point(text);
    if (point.value >= 0 && !is_control(point.value)) {
      result += point.bytes;
    } else if (point.bytes.size() == 1) {
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(point.bytes[0]));
    } else {
      result += fmt::format("\\u{:04x}", point.value);
    }
  }
  return result;
}

Count display_width(std::string_view text) {
  Count width = 0;
  while (!text.empty()) width += utf8proc_charwidth(std::max(take_code_point(text).value, 0));
  return width;
}

std::string in_quotes(std::string_view text) {
  constexpr Count kLongest = 60;
  Count length = std::min(text.size(), kLongest);
  while (length > 0 && length < text.size() && is_continuation(text[length])) --length;
  // Messages mark options with backticks, so escape any part of the user's text that looks like
  // one.
  const auto as_text = [](std::string_view id, std::string_view value) {
    return fmt::format("\\x60{}{}{}\\x60", id, value.empty() ? "" : "=", value);
  };
  return fmt::format("\"{}{}\"", spell_options(printable(text.substr(0, length)), as_text),
                     length < text.size() ? "..." : "");
}

std::string percent_decoded(std::string_view text) {
  std::string plain;
  for (Count i = 0; i < text.size(); ++i) {
    const std::string_view digits = text.substr(i + 1, 2);
    unsigned char byte = 0;
    const bool is_escape =
        text[i] == '%' && digits.size() == 2 &&
        std::from_chars(digits.begin(), digits.end(), byte, 16).ptr == digits.end();
    plain += is_escape ? static_cast<char>(byte) : text[i];
    if (is_escape) i += digits.size();
  }
  return plain;
}

std::string counted(Count count, std::string_view one, std::string_view many) {
  if (count != 1 && !many.empty()) return fmt::format("{} {}", count, many);
  return fmt::format("{} {}{}", count, one, count == 1 ? "" : "s");
}

}  // namespace cubesvd
