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

/// Takes an id and its value, which may be empty.
using OptionSpelling = std::function<std::string(std::string_view id, std::string_view value)>;

/// An error or a notice, with each option that it mentions as `spelling` gives it.
[[nodiscard]] std::string spell_options(std::string_view message, const OptionSpelling& spelling);

using Setting =
    std::variant<bool, std::uint64_t, double, std::string, Shape, std::vector<std::string>>;

/// The options that were given, by their ids.
using Settings = std::map<std::string, Setting>;

/// What help, validation and the model file know of a method.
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
/// @throws InvalidArgument, with the names, if there is none.
[[nodiscard]] Count find_method(std::span<const MethodInfo> methods, std::string_view name);

/// Refuses an option that would be ignored. All methods accept the seed.
/// @throws InvalidArgument, naming those of `all` that accept it, if none of `chosen` does.
void require_accepted(const Settings& given, std::span<const MethodInfo> chosen,
                      std::span<const MethodInfo> all);

/// The name of an enum's value, from the list that stands beside the enum.
template <class Enum>
[[nodiscard]] std::string name_of(Enum value, std::span<const std::string_view> names) {
  return std::string(names[static_cast<Count>(value)]);
}

}  // namespace cubesvd
