#include "io/columns/value_parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "data/code_points.hpp"
#include "io/columns/column_plan.hpp"
#include "io/columns/money.hpp"

namespace cubesvd {
namespace {

char other_mark(char mark) { return mark == '.' ? ',' : '.'; }

// Whether `whole` is digits in groups of three, as in "-12,345,678".
bool is_grouped(std::string_view whole, char separator) {
  if (whole.starts_with('-') || whole.starts_with('+')) whole.remove_prefix(1);
  // Counted from the right, every fourth character is a separator. The shortest case is "1,234".
  if (whole.size() < 5 || whole.size() % 4 == 0 || whole[0] == '0') return false;
  for (Count i = 0; i < whole.size(); ++i) {
    const bool is_digit = whole[i] >= '0' && whole[i] <= '9';
    const bool is_separator_place = (whole.size() - i) % 4 == 0;
    if (is_separator_place ? whole[i] != separator : !is_digit) return false;
  }
  return true;
}

// Parses a number whose decimal mark is `mark`. The other mark may separate thousands.
std::optional<double> read_with_mark(std::string_view text, char mark) {
  const char separator = other_mark(mark);
  const bool has_separator = text.find(separator) != std::string_view::npos;
  if (mark == '.' && !has_separator) return to_number(text);
  const Count whole = std::min(text.find(mark), text.size());
  if (has_separator &&
      (!is_grouped(text.substr(0, whole), separator) || text.rfind(separator) > whole)) {
    return std::nullopt;
  }
  std::string plain(text);
  std::erase(plain, separator);
  std::ranges::replace(plain, mark, '.');
  return to_number(plain);
}

// The ASCII form of a full-width character, a typeset minus or apostrophe, or a Unicode space. Full
// NFKC normalisation is avoided, since it would turn "10²" into 102.
std::string ascii_form(CodePoint point) {
  constexpr int kFullWidthShift = 0xFEE0;
  if (point.value > 0xFF00 && point.value < 0xFF5F)
    return {static_cast<char>(point.value - kFullWidthShift)};
  if (point.bytes == "−") return "-";
  if (point.bytes == "’") return "'";
  return trim(point.bytes).empty() ? " " : std::string(point.bytes);
}

// `text` with each such character in its ASCII form. Empty if `text` cannot be a number.
std::string with_ascii_characters(std::string_view text) {
  constexpr Count kLongestNumber = 100;
  if (text.size() > kLongestNumber || !is_utf8(text)) return {};
  std::string plain;
  while (!text.empty()) plain += ascii_form(take_code_point(text));
  return plain;
}

// Rewrites the notations of accounting as plain numbers: "(3)", "3-", "3,-", "1 234,5" and "1'234".
std::string without_accounting_notation(std::string plain) {
  // The dash of "3,-" means zero cents, and is not a minus sign.
  if (plain.ends_with(",-") || plain.ends_with(".-")) plain.resize(plain.size() - 2);
  if (plain.starts_with('(') && plain.ends_with(')'))
    plain = '-' + plain.substr(1, plain.size() - 2);
  // Move a trailing minus sign to the front.
  if (plain.ends_with('-')) std::ranges::rotate(plain, plain.end() - 1);
  const Count whole = std::min(plain.find_first_of(".,"), plain.size());
  for (const char separator : {' ', '\''}) {
    if (is_grouped(std::string_view(plain).substr(0, whole), separator) &&
        plain.rfind(separator) < whole) {
      std::erase(plain, separator);
      break;
    }
  }
  return plain;
}

}  // namespace

ValueParser::ValueParser(const BatchSource& source, const InputOptions& options,
                         Currencies& currencies)
    : source_(source), options_(options), currencies_(currencies) {}

std::optional<double> ValueParser::read(const Column& column, Count position, Count row) {
  const std::optional<double> value = read_any(column, position, row);
  if (options_.needs_counts && value.value_or(0) < 0)
    throw DataError(fmt::format("{}: {}", source_.where(row), describe_negative(*value)));
  return value;
}

double ValueParser::plain_value(const Column& column, Count row) const {
  double value = NAN;
  if (const auto* numbers = std::get_if<NumberColumn>(&column)) value = numbers->values[row];
  if (const auto* texts = std::get_if<TextColumn>(&column)) {
    const auto given = options_.columns.decimal_mark;
    const std::string_view text = texts->cells[row];
    // This fast path may read a point once the point is known to be the decimal mark. But it leaves
    // the first number like "1.234" to `read_number`, which records it: a later row may prove the
    // comma to be a decimal mark too, and `finish` then names this number in its error.
    const MarkUse& point = uses_[kPoint];
    const auto is_first_ambiguous = [&] {
      return point.first_ambiguous.empty() && is_grouped(text, '.');
    };
    const bool may_read_point =
        given ? *given == '.' : point.is_proven_decimal && !is_first_ambiguous();
    if (may_read_point || text.find('.') == std::string_view::npos)
      value = to_number(text).value_or(NAN);
  }
  return std::isfinite(value) && !(options_.needs_counts && value < 0) ? value : NAN;
}

void ValueParser::read_plain(std::span<const Column> columns, std::span<double> values) const {
  constexpr Count kLeastCellsPerThread = 1024;
  const Count width = columns.size();
  const auto read_row = [&](Count row) {
    for (Count i = 0; i < width; ++i) values[row * width + i] = plain_value(columns[i], row);
  };
  parallel_for(values.size() / width, read_row, std::max<Count>(kLeastCellsPerThread / width, 1));
}

bool ValueParser::read_all(const Column& column, Count position, std::span<double> values) {
  read_plain({&column, 1}, values);
  bool has_all_values = true;
  for (Count row = 0; row < values.size(); ++row) {
    if (!std::isnan(values[row])) continue;
    values[row] = read(column, position, row).value_or(NAN);
    has_all_values = has_all_values && !std::isnan(values[row]);
  }
  return has_all_values;
}

std::optional<double> ValueParser::read_any(const Column& column, Count position, Count row) {
  const auto* numbers = std::get_if<NumberColumn>(&column);
  if (numbers != nullptr && std::isfinite(numbers->values[row])) return numbers->values[row];
  const std::string_view text = cell_text(column, row, scratch_);
  if (const auto value = read_number(text, row); value && std::isfinite(*value)) return value;
  if (options_.missing != Missing::error && is_missing_value(text)) return std::nullopt;
  const std::string plain =
      without_accounting_notation(without_currency(with_ascii_characters(text), position, row));
  if (const auto value = read_number(plain, row); value && std::isfinite(*value)) return value;
  throw DataError(fmt::format(
      "{}: {}", source_.where(row),
      describe_bad_value(text, " in column " + in_quotes(column_name(source_, position)))));
}

std::string ValueParser::without_currency(std::string text, Count position, Count row) {
  std::optional<Money> money = split_money(text);
  if (!money) return text;
  std::string& currency = own_currencies_[position];
  if (currency.empty()) {
    // If an earlier source had this column, its currency stays.
    const auto entry =
        currencies_.emplace(fold_case(column_name(source_, position)), money->currency).first;
    currency = entry->second;
  }
  if (money->currency != currency)
    throw DataError(
        fmt::format("{}: the column {} has amounts in {} and in {}; convert them to one currency",
                    source_.where(row), in_quotes(column_name(source_, position)),
                    in_quotes(currency), in_quotes(money->currency)));
  return std::move(money->amount);
}

std::optional<double> ValueParser::read_number(std::string_view text, Count row) {
  if (const auto given = options_.columns.decimal_mark) return read_with_mark(text, *given);
  const Count last = text.find_last_of(".,");
  if (last == std::string_view::npos) return to_number(text);
  // The last mark is taken for the decimal mark, unless it occurs twice.
  const char mark = text.find(text[last]) == last ? text[last] : other_mark(text[last]);
  MarkUse& use = use_of(mark);
  if (!is_grouped(text, mark)) {
    const std::optional<double> value = read_with_mark(text, mark);
    use.is_proven_decimal = use.is_proven_decimal || value;
    if (value && text.find(other_mark(mark)) != std::string_view::npos)
      use_of(other_mark(mark)).is_proven_separator = true;
    return value;
  }
  // The number is like "1,234", in which the mark could also separate thousands.
  if (use.is_proven_separator && !use.is_proven_decimal)
    return read_with_mark(text, other_mark(mark));
  if (use.first_ambiguous.empty())
    use.first_ambiguous = fmt::format("{}: the value {}", source_.where(row), in_quotes(text));
  return read_with_mark(text, mark);
}

void ValueParser::finish(char usual_mark) const {
  for (const Count i : {kPoint, kComma}) {
    const char mark = i == kPoint ? '.' : ',';
    const MarkUse& use = uses_[i];
    const MarkUse& other_use = uses_[i == kPoint ? kComma : kPoint];
    // "1.234" is a decimal if another number has proven that, or if the point is this kind of
    // file's usual mark. The latter is not enough for "1.200 €", since money seldom has three
    // decimals.
    const bool is_decimal =
        use.is_proven_decimal || (mark == usual_mark && own_currencies_.empty());
    if (use.first_ambiguous.empty() || (is_decimal && !other_use.is_proven_decimal)) continue;
    throw DataError(
        fmt::format("{} could have a decimal mark or a thousands separator; pass `decimal=point` "
                    "or `decimal=comma`",
                    use.first_ambiguous));
  }
}

std::string describe_negative(double value, std::string_view place) {
  return fmt::format(
      "the value {}{} is negative, but this method takes counts; leave such values out", value,
      place);
}

bool looks_like_value(std::string_view text) {
  const std::string ascii = with_ascii_characters(text);
  const std::optional<Money> money = split_money(ascii);
  const std::string plain = without_accounting_notation(money ? money->amount : ascii);
  return read_with_mark(plain, '.') || read_with_mark(plain, ',');
}

bool is_missing_value(std::string_view text) {
  constexpr std::array<std::string_view, 11> kSpellings{
      "<na>", "nat", "", "nan", "-nan", "na", "n/a", "#n/a", "null", "none", "\\n"};
  return is_utf8(text) && std::ranges::count(kSpellings, fold_case(text)) > 0;
}

std::string describe_bad_value(std::string_view text, std::string_view place) {
  if (!is_missing_value(text)) {
    return fmt::format("the value {}{} is not a finite number; correct it", in_quotes(text), place);
  }
  return fmt::format(
      "the value {}{} is missing; correct it, or pass `missing=zero` or `missing=ignore`",
      in_quotes(text), place);
}

}  // namespace cubesvd
