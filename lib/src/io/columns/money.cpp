#include "io/columns/money.hpp"

#include <unicode/ucurr.h>

#include <algorithm>
#include <array>

#include "data/code_points.hpp"

namespace cubesvd {
namespace {

bool is_capitals(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return c >= 'A' && c <= 'Z'; });
}

bool is_currency_code(std::string_view text) {
  if (text.size() != 3 || !is_capitals(text)) return false;
  const std::u16string code(text.begin(), text.end());
  UErrorCode status = U_ZERO_ERROR;
  return ucurr_isAvailable(code.c_str(), U_DATE_MIN, U_DATE_MAX, &status) != 0;
}

// Whether `text` is one currency symbol, such as "€", perhaps with a country's letters, as in
// "US$".
bool is_currency_symbol(std::string_view text) {
  constexpr std::size_t kMostLetters = 3;
  int symbols = 0;
  std::string letters;
  while (!text.empty()) {
    const CodePoint point = take_code_point(text);
    if (point.value >= 0 && utf8proc_category(point.value) == UTF8PROC_CATEGORY_SC) {
      ++symbols;
    } else {
      letters += point.bytes;
    }
  }
  return symbols == 1 && letters.size() <= kMostLetters && is_capitals(letters);
}

bool is_currency(std::string_view text) {
  constexpr std::array<std::string_view, 16> kWords{"kr",  "kr.", "Fr.",  "zł",  "Kč", "Ft",
                                                    "lei", "лв.", "руб.", "грн", "Rs", "Rs.",
                                                    "Rp",  "TL",  "円",   "元"};
  return is_currency_symbol(text) || std::ranges::count(kWords, text) > 0 || is_currency_code(text);
}

// Splits the text on one side of the digits. Returns its plus and minus signs and its parentheses,
// drops its spaces, and appends the rest to `currency`.
std::string split_signs_from_currency(std::string_view side, std::string& currency) {
  std::string signs;
  for (const char c : side) {
    if (std::string_view("+-()").find(c) != std::string_view::npos) {
      signs += c;
    } else if (c != ' ') {
      currency += c;
    }
  }
  return signs;
}

}  // namespace

std::optional<Money> split_money(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789";
  std::size_t first = std::min(text.find_first_of(kDigits), text.size());
  std::size_t end = first == text.size() ? first : text.find_last_of(kDigits) + 1;
  // A decimal mark may start the number, as in "$.50", or end it, as in "12,- €".
  if (first > 1 && text[first - 1] == '.' && is_currency_symbol(text.substr(0, first - 1))) --first;
  if (text.substr(end).starts_with(",-") || text.substr(end).starts_with(".-")) end += 2;

  std::string before;
  std::string after;
  const std::string opening = split_signs_from_currency(text.substr(0, first), before);
  const std::string closing = split_signs_from_currency(text.substr(end), after);
  if (before.empty() == after.empty() || !is_currency(before + after)) return std::nullopt;
  const std::string amount = opening + std::string(text.substr(first, end - first)) + closing;
  return Money{before + after, amount == "-" ? "0" : amount};
}

}  // namespace cubesvd
