#include "model/placed_question.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "rank/table_rows.hpp"

namespace cubesvd {
namespace {

std::string list_modes(const Model& model) {
  return fmt::format("{}", fmt::join(names_of(model.modes), ","));
}

// The mode whose name says that it has this role.
std::optional<Mode> mode_named_for(const Vocabularies& modes, Mode role) {
  for (Mode mode = 0; mode < modes.size(); ++mode) {
    const std::string& name = modes[mode].name();
    if (fold_case(name) == kRoleNames[role] || (role == kTag && role_of(name) == Role::tag))
      return mode;
  }
  return role == kUser ? people_mode(modes) : std::nullopt;
}

// Any three modes can be asked as if they were taggings. Each gets a role of its own: the one that
// its name suggests, or else one that is left.
std::array<Mode, 3> as_user_item_and_tag(const Vocabularies& modes) {
  std::array<Mode, 3> order = tagging_order(names_of(modes));
  for (const Mode role : {kUser, kItem, kTag}) {
    if (const auto mode = mode_named_for(modes, role))
      std::swap(order[role], *std::ranges::find(order, *mode));
  }
  return order;
}

PlacedQuestion place_labels_of_all_modes(const Model& model, const Question& question) {
  const std::vector<std::string>& at = question.at;
  if (at.size() != model.modes.size() || (!question.ranked && std::ranges::count(at, "?") != 1))
    throw InvalidArgument(fmt::format(
        "`at` takes a label for each of {}, with ? for the one to rank", list_modes(model)));
  PlacedQuestion placed{.labels = at};
  const Mode marked = std::ranges::find(at, "?") - at.begin();
  placed.ranked = question.ranked ? mode_named(model, *question.ranked) : marked;
  // A question that marks the ranked mode with "?" marks open modes with "*".
  if (at[placed.ranked] == "?") std::ranges::replace(placed.labels, "*", "");
  placed.labels[placed.ranked].clear();
  return placed;
}

PlacedQuestion place_labels_by_role(const Model& model, const Question& question) {
  PlacedQuestion placed{.labels = std::vector<std::string>(model.modes.size())};
  std::vector<bool> is_given(model.modes.size(), false);
  const std::array labels{&question.user, &question.item, &question.tag};
  for (const Mode role : {kUser, kItem, kTag}) {
    if (labels[role]->empty()) continue;
    const std::optional<Mode> mode = mode_of_role(model, role);
    if (!mode || is_given[*mode])
      throw InvalidArgument(
          fmt::format("the model has no mode for `{}`; give labels of {} with `at`",
                      kRoleNames[role], list_modes(model)));
    placed.labels[*mode] = *labels[role];
    is_given[*mode] = true;
  }
  placed.ranked =
      question.ranked ? mode_named(model, *question.ranked) : evident_mode_to_rank(model, is_given);
  if (is_given[placed.ranked]) throw InvalidArgument("`for` names a mode whose label is given");
  return placed;
}

}  // namespace

std::optional<Mode> mode_of_role(const Model& model, Mode role) {
  if (model.holds_taggings()) return role;
  const Vocabularies& modes = model.modes;
  if (modes.size() == 3) return as_user_item_and_tag(modes)[role];
  if (const auto mode = mode_named_for(modes, role)) return mode;
  const std::optional<Mode> people = people_mode(modes);
  // In a matrix, the items are the mode that does not hold the people.
  if (role == kItem && people && modes.size() == 2) return 1 - *people;
  return std::nullopt;
}

Mode mode_named(const Model& model, const ModeRef& name) {
  const std::string* text = name.name();
  if (text == nullptr || std::ranges::count(model.modes, *text, &Vocabulary::name) > 0)
    return name.in(model.modes);
  const Mode role = std::ranges::find(kRoleNames, *text) - kRoleNames.begin();
  const std::optional<Mode> mode =
      role < kRoleNames.size() ? mode_of_role(model, role) : std::nullopt;
  return mode ? *mode : name.in(model.modes);
}

Mode evident_mode_to_rank(const Model& model, const std::vector<bool>& is_given) {
  if (std::ranges::count(is_given, false) == 1)
    return std::ranges::find(is_given, false) - is_given.begin();
  if (model.engine && !model.holds_taggings() && model.engine->table().rankers.size() == 1) {
    const Mode predicted = model.engine->table().rankers.begin()->first;
    if (!is_given[predicted] || std::ranges::count(is_given, false) == 0) return predicted;
  }
  const std::optional<Mode> tags = mode_of_role(model, kTag);
  const std::optional<Mode> items = mode_of_role(model, kItem);
  if (!tags || !items)
    throw InvalidArgument(
        fmt::format("name the mode to rank with `for`; the modes are {}", list_modes(model)));
  return is_given[*tags] && !is_given[*items] ? *items : *tags;
}

void require_valid(const Question& question) {
  const auto& [user, item, given, tag, at, ranked] = question;
  if (question.empty())
    throw InvalidArgument("give `user` and `item`, `at=LABEL,?,...` or `batch=FILE`");
  if (!at.empty() && !(user.empty() && item.empty() && tag.empty()))
    throw InvalidArgument("`at` holds all labels, so leave out `user`, `item` and `tag`");
  if (!tag.empty() && !user.empty() && !item.empty())
    throw InvalidArgument("`tag` goes with `user`, to rank items, or with `item`, to rank users");
}

PlacedQuestion place_question(const Model& model, const Question& question) {
  PlacedQuestion placed = question.at.empty() ? place_labels_by_role(model, question)
                                              : place_labels_of_all_modes(model, question);
  if (!question.given.empty() && placed.ranked != mode_of_role(model, kTag))
    throw InvalidArgument(
        "`given` is for suggesting tags; to leave other labels out, use `exclude`");
  return placed;
}

}  // namespace cubesvd
