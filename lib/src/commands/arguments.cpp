#include "cubesvd/commands/arguments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "cubesvd/io/csv.hpp"

namespace cubesvd {
namespace {

[[noreturn]] void refuse_value(std::string_view option, std::string_view wanted,
                               std::string_view text) {
  throw InvalidArgument(fmt::format("`{}` takes {}, not {}", option, wanted, in_quotes(text)));
}

Count to_integer(std::string_view option, std::string_view text, Count least, Count most) {
  Count value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end() || value < least || value > most) {
    refuse_value(option, fmt::format("a whole number from {} to {}", least, most), text);
  }
  return value;
}

Count to_bytes(std::string_view text) {
  constexpr double kTooManyBytes = 0x1p63;
  const Count digits = std::min(text.find_first_not_of("0123456789."), text.size());
  // Text that is not UTF-8 cannot be case-folded, so it gets a unit that matches nothing.
  const std::string unit = is_utf8(text) ? fold_case(text.substr(digits)) : "?";
  double bytes = to_number(text.substr(0, digits)).value_or(0);
  for (const std::string prefix : {"", "k", "m", "g", "t"}) {
    const bool matches = unit == prefix || unit == prefix + "b" || unit == prefix + "ib";
    if (matches && bytes >= 1 && bytes < kTooManyBytes) return static_cast<Count>(bytes);
    bytes *= 1024;
  }
  refuse_value("memory", "a size such as 500M or 2G", text);
}

}  // namespace

Count to_choice(std::string_view option, std::string_view text,
                std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, text);
  if (found == names.end())
    refuse_value(option, fmt::format("one of {}", fmt::join(names, ", ")), text);
  return found - names.begin();
}

std::optional<std::string> Arguments::text(std::string_view option) const {
  const std::vector<std::string> all = texts(option);
  if (all.size() > 1 && source_ == Source::program)
    throw InvalidArgument(fmt::format("`{}` takes one value", option));
  return all.empty() ? std::nullopt : std::optional(all.front());
}

std::string Arguments::required(std::string_view option) const {
  if (auto value = text(option)) return *value;
  throw InvalidArgument(fmt::format("`{}` is required", option));
}

std::vector<std::string> Arguments::texts(std::string_view option) const {
  return has(option) ? values_.find(option)->second : std::vector<std::string>{};
}

std::vector<std::string> Arguments::list(std::string_view option) const {
  if (source_ == Source::program) return texts(option);
  std::vector<std::string> items;
  for (const std::string& line : texts(option)) {
    std::ranges::move(split_csv_line(line), std::back_inserter(items));
  }
  return items;
}

std::optional<double> Arguments::number(std::string_view option) const {
  const auto given = text(option);
  if (!given) return std::nullopt;
  const double value = to_number(*given).value_or(NAN);
  if (!std::isfinite(value)) refuse_value(option, "a number", *given);
  return value;
}

std::optional<Count> Arguments::integer(std::string_view option, Count least, Count most) const {
  const auto given = text(option);
  return given ? std::optional(to_integer(option, *given, least, most)) : std::nullopt;
}

Shape Arguments::sizes(std::string_view option) const {
  Shape values;
  for (const std::string& item : list(option)) {
    values.push_back(
        static_cast<Index>(to_integer(option, item, 1, std::numeric_limits<Index>::max())));
  }
  return values;
}

void Arguments::require_apart(std::string_view one, std::string_view other) const {
  if (has(one) && has(other))
    throw InvalidArgument(fmt::format("give `{}` or `{}`, not both", one, other));
}

std::uint64_t Arguments::seed() const {
  return integer("seed", 0, std::numeric_limits<Count>::max()).value_or(kDefaultSeed);
}

bool Arguments::has(std::string_view option) const {
  if (source_ == Source::program) asked_.emplace(option);
  return values_.contains(option);
}

void Arguments::finish() const {
  for (const auto& [option, values] : values_) {
    if (source_ == Source::program && !asked_.contains(option))
      throw InvalidArgument(fmt::format("this call has no use for `{}`", printable(option)));
  }
}

Context Arguments::limits() const {
  const auto memory = text("memory");
  return {static_cast<int>(integer("threads", 1, Context::kMaxThreads).value_or(0)),
          memory ? to_bytes(*memory) : 0};
}

}  // namespace cubesvd
