#include "data/matching.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "data/spelling.hpp"

namespace cubesvd {
namespace {

// Whether `column` holds known ids and no display names. A numeric display name could just as well
// be a new id, so it does not count as a name.
bool holds_only_ids(const Vocabulary& known, const Vocabulary& column) {
  const auto is_id = [&](const std::string& text) { return known.find_label(text).has_value(); };
  const auto is_name = [&](const std::string& text) {
    return !to_number(text) && !is_id(text) && known.find(text);
  };
  return std::ranges::any_of(column.labels(), is_id) &&
         std::ranges::none_of(column.labels(), is_name);
}

// Whether `text` looks like the known ids: a number among numbers, a word among words, and with a
// space only if some id has one.
bool could_be_id(const Vocabulary& known, const std::string& text) {
  const auto is_number = [](const std::string& id) { return to_number(id).has_value(); };
  const auto has_space = [](const std::string& id) { return id.find(' ') != std::string::npos; };
  if (std::ranges::all_of(known.labels(), is_number)) return is_number(text);
  if (is_number(text)) return std::ranges::any_of(known.labels(), is_number);
  return !has_space(text) || std::ranges::any_of(known.labels(), has_space);
}

// A notice about unknown labels that equal a known label as numbers, such as "1.0" and "1". They
// arise because a data frame converts a column of ids with missing cells to floating point.
std::optional<std::string> describe_lookalikes(const Vocabulary& known, const Vocabulary& column,
                                               std::span<const std::optional<Index>> places) {
  std::unordered_map<double, Index> unknown_numbers;
  for (Index i = 0; i < places.size(); ++i) {
    if (places[i]) continue;
    if (const auto number = exact_number(column.label(i))) unknown_numbers.emplace(*number, i);
  }
  Count count = 0;
  std::string example;
  for (Index i = 0; i < known.size() && !unknown_numbers.empty(); ++i) {
    const auto same = unknown_numbers.find(exact_number(known.label(i)).value_or(NAN));
    if (same == unknown_numbers.end()) continue;
    if (count == 0)
      example = fmt::format("{} beside the known {}", in_quotes(column.label(same->second)),
                            in_quotes(known.label(i)));
    ++count;
  }
  if (count == 0) return std::nullopt;
  return fmt::format(
      "{} of {} unknown only for the way a number is written, such as {}; labels are text, so "
      "write them alike",
      counted(count, "label"), known.name() + (count == 1 ? " is" : " are"), example);
}

}  // namespace

std::vector<Role> roles_of(const Vocabularies& modes, bool are_taggings) {
  std::vector<Role> roles;
  for (const Vocabulary& mode : modes)
    roles.push_back(mode.spec().words ? Role::term : role_of(mode.name()));
  if (are_taggings && roles.size() >= 3)
    std::ranges::copy(std::array{Role::user, Role::other, Role::tag}, roles.begin());
  return roles;
}

std::vector<std::optional<Count>> match_names(std::span<const std::string> wanted,
                                              std::span<const Role> roles,
                                              std::span<const std::string> offered, bool in_order) {
  std::vector<std::optional<Count>> places(wanted.size());
  // Pairs each unmatched wanted name with an offered name that is still free and `suits` it.
  const auto match = [&](bool must_be_unique, const auto& suits) {
    for (Count i = 0; i < wanted.size(); ++i) {
      std::vector<Count> found;
      for (Count place = 0; !places[i] && place < offered.size(); ++place) {
        if (std::ranges::count(places, place) == 0 && suits(i, offered[place]))
          found.push_back(place);
      }
      if (must_be_unique ? found.size() == 1 : !found.empty()) places[i] = found[0];
    }
  };
  match(true,
        [&](Count i, const std::string& name) { return fold_case(name) == fold_case(wanted[i]); });
  match(true, [&](Count i, const std::string& name) {
    return roles[i] != Role::other && role_of(name) == roles[i];
  });
  if (in_order) match(false, [](Count, const std::string&) { return true; });
  return places;
}

Result<std::vector<std::optional<Index>>> match_labels(const Vocabulary& known,
                                                       const Vocabulary& column) {
  constexpr Count kMostNotices = 3;
  // If the column's labels have display names of their own, the labels are certainly ids.
  const bool may_be_names = !known.details().names.empty() && column.details().names.empty();
  const bool takes_names = may_be_names && !holds_only_ids(known, column);

  Result<std::vector<std::optional<Index>>> result;
  std::vector<std::string>& notices = result.report.notices;
  for (const std::string& text : column.labels()) {
    const auto index = takes_names ? known.find(text) : known.find_label(text);
    result.value.push_back(index);
    if (!may_be_names) continue;
    if (auto doubt = known.describe_doubt(text)) notices.push_back(std::move(*doubt));
    if (index && to_number(text) && !known.find_label(text)) {
      notices.push_back(fmt::format("{} is no known id, so it is taken as the name of the {} {}",
                                    in_quotes(text), known.name(), in_quotes(known.label(*index))));
    }
    if (const auto named = index ? std::nullopt : known.find(text)) {
      notices.push_back(fmt::format(
          "{} is taken as a new id, like the rest of its column; for the {} of that name, give {}",
          in_quotes(text), known.name(), in_quotes(known.label(*named))));
    }
  }
  if (const Count doubts = notices.size(); doubts > kMostNotices) {
    notices.resize(kMostNotices);
    notices.push_back(
        fmt::format("{} labels of {} could be an id or a name", doubts, known.name()));
  }
  if (auto notice = describe_lookalikes(known, column, result.value))
    notices.push_back(std::move(*notice));
  return result;
}

Result<std::vector<std::optional<Index>>> match_labels_to_add(const Vocabulary& known,
                                                              const Vocabulary& column) {
  auto result = match_labels(known, column);
  std::vector<std::string> names;
  for (Index i = 0; i < column.size(); ++i) {
    if (result.value[i] && !known.find_label(column.label(i))) names.push_back(column.label(i));
  }
  // Several display names prove that the column holds names, unless all of them are numbers.
  const auto is_word = [](const std::string& name) { return !to_number(name); };
  if (names.size() > 1 && std::ranges::any_of(names, is_word)) return result;
  for (const std::string& name : names) {
    if (!could_be_id(known, name)) continue;
    throw DataError(fmt::format(
        "{0} could be a new {1}, or the name of the {1} {2}; write {2} for that one, or give the "
        "new one its name with `names`",
        in_quotes(name), known.name(), in_quotes(known.label(known.at(name)))));
  }
  return result;
}

}  // namespace cubesvd
