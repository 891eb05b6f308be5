#include "cubesvd/data/vocabulary.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/roles.hpp"
#include "cubesvd/data/text.hpp"
#include "data/spelling.hpp"

namespace cubesvd {

std::string ModeSpec::key(std::string_view label) const {
  return ignores_case ? fold_case(label) : normalize_label(label);
}

Vocabulary::Vocabulary(ModeSpec spec, std::vector<std::string> labels)
    : spec_(std::move(spec)), labels_(std::move(labels)) {
  for (Index i = 0; const std::string& label : labels_) {
    if (keys_.intern(spec_.key(label)) != i++) {
      throw DataError(fmt::format("{} has the label {} twice", name(), in_quotes(label)));
    }
  }
}

Vocabulary Vocabulary::of_numbers(Mode mode, std::span<const std::uint64_t> numbers) {
  std::vector<std::string> labels;
  labels.reserve(numbers.size());
  for (const std::uint64_t number : numbers) labels.push_back(std::to_string(number));
  return {{fmt::format("mode{}", mode + 1)}, std::move(labels)};
}

std::optional<Index> Vocabulary::find(std::string_view label) const {
  return is_utf8(label) ? keys_.find(spec_.key(label)) : std::nullopt;
}

Index Vocabulary::at(std::string_view label) const {
  if (const auto index = find(label)) return *index;
  throw DataError(describe_unknown(label));
}

std::string Vocabulary::describe_unknown(std::string_view label) const {
  std::vector<std::string> near;
  for (const Index i : nearest_spellings(labels_, label)) near.push_back(in_quotes(labels_[i]));
  return fmt::format(
      "there is no {} {}{}", name(), in_quotes(label),
      near.empty() ? "" : fmt::format(" (did you mean {}?)", fmt::join(near, " or ")));
}

Vocabulary Vocabulary::subset(std::span<const Index> indices) const {
  std::vector<std::string> labels;
  labels.reserve(indices.size());
  for (const Index i : indices) labels.push_back(label(i));
  return {spec_, std::move(labels)};
}

Shape shape_of(const Vocabularies& modes) {
  Shape shape(modes.size());
  std::ranges::transform(modes, shape.begin(), &Vocabulary::size);
  return shape;
}

std::vector<std::string> names_of(const Vocabularies& modes) {
  std::vector<std::string> names(modes.size());
  std::ranges::transform(modes, names.begin(), &Vocabulary::name);
  return names;
}

Mode find_mode(const Vocabularies& modes, std::string_view name) {
  for (Mode mode = 0; mode < modes.size(); ++mode) {
    if (is_utf8(name) && fold_case(modes[mode].name()) == fold_case(name)) return mode;
  }
  for (Mode mode = 0; mode < modes.size(); ++mode) {
    if (trim(name) == std::to_string(mode + 1)) return mode;
  }
  // "tag" also finds "tagID", and "item" the mode between a user and a tag.
  const std::vector<std::string> names = names_of(modes);
  const Role role = is_utf8(name) ? role_of(name) : Role::other;
  if (role != Role::other && std::ranges::count(names, role, role_of) == 1)
    return std::ranges::find(names, role, role_of) - names.begin();
  if (name == "item" && names.size() == 3 && std::ranges::count(names, Role::other, role_of) == 1)
    return tagging_order(names)[kItem];
  throw InvalidArgument(fmt::format("there is no mode {}; the modes are {}, or 1 to {}",
                                    in_quotes(name), fmt::join(names_of(modes), ", "),
                                    modes.size()));
}

}  // namespace cubesvd
