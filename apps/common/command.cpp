#include "common/command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "common/terminal.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "cubesvd/io/csv.hpp"

namespace cubesvd::app {
namespace {

[[noreturn]] void refuse(std::string_view option, std::string_view wanted, std::string_view text) {
  throw InvalidArgument(fmt::format("--{} takes {}, not {}", option, wanted, in_quotes(text)));
}

Count to_integer(std::string_view option, std::string_view text, Count least, Count most) {
  Count value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end() || value < least || value > most) {
    refuse(option, fmt::format("a whole number from {} to {}", least, most), text);
  }
  return value;
}

Count to_bytes(std::string_view text) {
  const Count digits = std::min(text.find_first_not_of("0123456789."), text.size());
  const std::string unit = is_utf8(text) ? fold_case(text.substr(digits)) : "?";
  double bytes = to_number(text.substr(0, digits)).value_or(0);
  for (const std::string prefix : {"", "k", "m", "g", "t"}) {
    const bool matches = unit == prefix || unit == prefix + "b" || unit == prefix + "ib";
    if (matches && bytes >= 1 && bytes < 0x1p63) return static_cast<Count>(bytes);
    bytes *= 1024;
  }
  refuse("memory", "a size such as 500M or 2G", text);
}

}  // namespace

Count to_choice(std::string_view option, std::string_view text,
                std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, text);
  if (found == names.end()) refuse(option, fmt::format("one of {}", fmt::join(names, ", ")), text);
  return found - names.begin();
}

Call::Call(std::vector<std::string> operands, Values values)
    : operands_(std::move(operands)), values_(std::move(values)) {
  context_.threads = static_cast<int>(integer("threads", 1, Context::kMaxThreads).value_or(0));
  if (const auto memory = text("memory")) context_.memory_limit = to_bytes(*memory);
  context_.on_progress = [is_quiet = has("quiet")](const Progress& progress) {
    DeferredSignals::throw_if_pending();
    if (!is_quiet) show_progress(progress);
  };
  std::ignore = seed();
}

std::optional<std::string> Call::text(std::string_view option) const {
  const std::vector<std::string> all = texts(option);
  return all.empty() ? std::nullopt : std::optional(all.front());
}

std::string Call::required(std::string_view option) const {
  if (auto value = text(option)) return *value;
  throw InvalidArgument(fmt::format("--{} is required", option));
}

std::vector<std::string> Call::texts(std::string_view option) const {
  const auto found = values_.find(option);
  return found == values_.end() ? std::vector<std::string>{} : found->second;
}

std::vector<std::string> Call::list(std::string_view option) const {
  std::vector<std::string> items;
  for (const std::string& line : texts(option)) {
    std::ranges::move(split_csv_line(line), std::back_inserter(items));
  }
  return items;
}

std::optional<double> Call::number(std::string_view option) const {
  const auto given = text(option);
  if (!given) return std::nullopt;
  const double value = to_number(*given).value_or(NAN);
  if (!std::isfinite(value)) refuse(option, "a number", *given);
  return value;
}

std::optional<Count> Call::integer(std::string_view option, Count least, Count most) const {
  const auto given = text(option);
  return given ? std::optional(to_integer(option, *given, least, most)) : std::nullopt;
}

Shape Call::sizes(std::string_view option) const {
  Shape values;
  for (const std::string& item : list(option)) {
    values.push_back(
        static_cast<Index>(to_integer(option, item, 1, std::numeric_limits<Index>::max())));
  }
  return values;
}

void Call::refuse_without(const OptionGroup& group, std::string_view needed) const {
  for (const Option& option : group.options) {
    if (has(option.name)) throw InvalidArgument(fmt::format("--{} needs {}", option.name, needed));
  }
}

void Call::require_apart(std::string_view one, std::string_view other) const {
  if (has(one) && has(other))
    throw InvalidArgument(fmt::format("give --{} or --{}, not both", one, other));
}

std::uint64_t Call::seed() const {
  return integer("seed", 0, std::numeric_limits<Count>::max()).value_or(kDefaultSeed);
}

void Call::notify(std::span<const std::string> notices) const {
  if (has("quiet")) return;
  for (const std::string& notice : notices) print_message("note", notice);
}

}  // namespace cubesvd::app
