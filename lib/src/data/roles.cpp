#include "cubesvd/data/roles.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <optional>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"

namespace cubesvd {

namespace {

using Words = std::initializer_list<std::string_view>;

std::string bare_name(std::string_view name) {
  std::string word = fold_case(name);
  std::erase_if(word,
                [](char c) { return std::string_view(" _-.#").find(c) != std::string::npos; });
  return word;
}

// Whether the name is one of `words`, also as a plural or as an id.
bool is_named(std::string_view name, Words words) {
  const std::string bare = bare_name(name);
  return std::ranges::any_of(words, [&](std::string_view word) {
    if (!bare.starts_with(word)) return false;
    const std::string_view ending = std::string_view(bare).substr(word.size());
    return ending.empty() || ending == "s" || ending == "id";
  });
}

}  // namespace

std::optional<Count> find_item(std::span<const std::string> names) {
  // The position of the one name that suits, or nothing if none or several do.
  const auto only = [&](const auto& suits) -> std::optional<Count> {
    if (std::ranges::count_if(names, suits) != 1) return std::nullopt;
    return std::ranges::find_if(names, suits) - names.begin();
  };
  const auto is_remark = [](std::string_view name) {
    return !bare_name(name).ends_with("id") &&
           is_named(name, {"remark", "comment", "note", "description", "rating", "score", "count",
                           "weight", "index", "row", "unnamed:0"});
  };
  // Each of these could be the item, but not beside a column that names a thing.
  const auto is_vague = [](std::string_view name) {
    return is_named(name, {"id", "title", "name"});
  };
  const auto is_item = [](std::string_view name) { return is_named(name, {"item", "resource"}); };
  if (names.size() == 1) return 0;
  if (const auto item = only(is_item)) return item;
  if (const auto item = only(std::not_fn(is_remark)))
    return bare_name(names[*item]) == "id" ? std::nullopt : item;
  const auto item =
      only([&](std::string_view name) { return !is_remark(name) && !is_vague(name); });
  if (!item) return std::nullopt;
  const bool names_thing =
      is_named(names[*item], {"picture", "photo", "image", "movie", "film", "video", "artist",
                              "track", "song", "book", "url", "document", "article", "product"});
  return names_thing ? item : std::nullopt;
}

Role role_of(std::string_view name) {
  const std::string word = bare_name(name);
  const auto is_any = [&](Words words) { return std::ranges::find(words, word) != words.end(); };
  if (is_any({"user", "users", "userid", "username", "uid"})) return Role::user;
  if (is_any({"tag", "tags", "tagid", "tagname", "tagvalue", "tagtext"})) return Role::tag;
  if (is_any({"term", "terms", "word", "words"})) return Role::term;
  if (word.find("timestamp") != std::string::npos ||
      is_any({"time", "date", "datetime", "unixtime", "ts", "created", "createdat", "taggedat"})) {
    return Role::time;
  }
  return Role::other;
}

bool names_people(std::string_view name) {
  const std::string bare = bare_name(name);
  const Words people{"user",   "customer", "client",  "member",   "account",    "person",
                     "people", "patient",  "student", "employee", "subscriber", "visitor",
                     "buyer",  "shopper",  "player",  "listener", "household",  "follow",
                     "friend", "sender",   "email",   "login",    "recipient",  "reviewer"};
  return role_of(name) == Role::user || std::ranges::any_of(people, [&](std::string_view word) {
           return bare.find(word) != std::string::npos;
         });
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
  // The roles that no name claimed take the remaining modes in order.
  std::array<Mode, 3> order{};
  auto next = unplaced.begin();
  for (const Mode role : {kUser, kItem, kTag}) {
    if (const std::optional<Mode> place = places[role]) {
      order[role] = *place;
    } else {
      order[role] = *next;
      ++next;
    }
  }
  return order;
}

}  // namespace cubesvd
