#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "cubesvd/base/types.hpp"

// Every option has an id, such as "rank" or "time-format". A message mentions one between
// backticks, as `rank` or `missing=ignore`, and each front end spells that in its own way.
namespace cubesvd {

/// Spells an option as a front end's users type it, given its id and its value, which may be empty.
using OptionSpelling = std::function<std::string(std::string_view id, std::string_view value)>;

/// Rewrites each option that an error or a notice mentions, using `spelling`.
[[nodiscard]] std::string spell_options(std::string_view message, const OptionSpelling& spelling);

using Setting =
    std::variant<bool, std::uint64_t, double, std::string, Shape, std::vector<std::string>>;

/// The options that were given, by their ids.
using Settings = std::map<std::string, Setting>;

/// Describes a method for the help text, the validation of options and the model file.
struct MethodInfo {
  std::string_view name;
  std::string_view summary;
  /// Ids such as "rank". A value that is a word is listed with it, as in "missing=ignore".
  std::vector<std::string_view> options;

  [[nodiscard]] bool accepts(std::string_view option) const;
};

/// The `info` of each row of a table of methods.
template <class Row>
[[nodiscard]] std::vector<MethodInfo> infos_of(const std::vector<Row>& table) {
  std::vector<MethodInfo> infos;
  infos.reserve(table.size());
  for (const Row& row : table) infos.push_back(row.info);
  return infos;
}

/// The position of the method with this name.
/// @throws InvalidArgument, listing the valid names, if there is no such method.
[[nodiscard]] Count find_method(std::span<const MethodInfo> methods, std::string_view name);

/// Refuses an option that would be ignored. All methods accept the seed.
/// @throws InvalidArgument, if no method in `chosen` accepts an option. The message names the
///         methods in `all` that do.
void require_accepted(const Settings& given, std::span<const MethodInfo> chosen,
                      std::span<const MethodInfo> all);

/// The name of an enum's value, from the array of names that is declared beside the enum.
template <class Enum>
[[nodiscard]] std::string name_of(Enum value, std::span<const std::string_view> names) {
  return std::string(names[static_cast<Count>(value)]);
}

}  // namespace cubesvd
