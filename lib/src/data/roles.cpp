#include "cubesvd/data/roles.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"

namespace cubesvd {

Role role_of(std::string_view name) {
  std::string word = fold_case(name);
  std::erase_if(word,
                [](char c) { return std::string_view(" _-.#").find(c) != std::string::npos; });
  const auto is_any = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
  };
  if (is_any({"user", "users", "userid", "username", "uid"})) return Role::user;
  if (is_any({"tag", "tags", "tagid", "tagname", "tagvalue", "tagtext"})) return Role::tag;
  if (is_any({"term", "terms", "word", "words"})) return Role::term;
  if (word.find("timestamp") != std::string::npos ||
      is_any({"time", "date", "datetime", "unixtime", "ts", "created", "createdat", "taggedat"})) {
    return Role::time;
  }
  return Role::other;
}

std::array<Mode, 3> tagging_order(std::span<const std::string> names) {
  if (names.size() != 3) {
    throw InvalidArgument(
        fmt::format("taggings have three modes, a user, an item and a tag; these are {}",
                    fmt::join(names, ", ")));
  }
  std::array<std::optional<Mode>, 3> places;
  std::vector<Mode> unplaced;
  for (Mode mode = 0; mode < names.size(); ++mode) {
    const Role role = role_of(names[mode]);
    auto& place = places[role == Role::user ? kUser : kTag];
    if ((role == Role::user || role == Role::tag) && !place) {
      place = mode;
    } else {
      unplaced.push_back(mode);
    }
  }
  std::array<Mode, 3> order{};
  auto next = unplaced.begin();
  std::ranges::transform(places, order.begin(),
                         [&](auto place) { return place ? *place : *next++; });
  return order;
}

}  // namespace cubesvd
