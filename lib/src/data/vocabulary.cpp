#include "cubesvd/data/vocabulary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <mutex>
#include <numeric>

#include "cubesvd/base/error.hpp"
#include "cubesvd/base/options.hpp"
#include "cubesvd/data/roles.hpp"
#include "cubesvd/data/text.hpp"
#include "data/spelling.hpp"

namespace cubesvd {

std::string ModeSpec::key(std::string_view label) const {
  if (words && words->stems) return stem(label, words->language);
  if (!ignores_case) return normalize_label(label);
  return words ? word_key(label) : fold_case(label);
}

void Vocabulary::Aliases::add(std::string_view key, Index index) {
  if (keys.intern(key) == indices.size()) indices.push_back(index);
}

std::optional<Index> Vocabulary::Aliases::find(std::string_view key) const {
  const auto place = keys.find(key);
  return place ? std::optional(indices[*place]) : std::nullopt;
}

struct Vocabulary::Alphabet {
  std::once_flag once;
  std::vector<std::pair<std::string, Index>> sorted;
};

Vocabulary::Vocabulary(ModeSpec spec, std::vector<std::string> labels, LabelDetails details)
    : spec_(std::move(spec)),
      labels_(std::move(labels)),
      details_(std::move(details)),
      alphabet_(std::make_shared<Alphabet>()) {
  for (Index i = 0; i < labels_.size(); ++i) {
    if (keys_.intern(plain_key(labels_[i])) != i) {
      throw DataError(fmt::format("{} has the label {} twice", name(), in_quotes(labels_[i])));
    }
    if (spec_.words) stems_.add(spec_.key(labels_[i]), i);
  }
  for (const Count length :
       {details_.names.size(), details_.weights.size(), details_.means.size()}) {
    if (length != 0 && length != labels_.size())
      throw DataError(fmt::format("{} needs details for all labels or for none", name()));
  }
  if (details_.means.size() != details_.deviations.size())
    throw DataError(fmt::format("{} needs a deviation for each mean", name()));
  index_names();
}

std::string folded_prefix(std::string_view prefix) {
  // Someone who has typed "hip " does not mean "hiphop".
  const std::string start = fold_case(prefix);
  return !start.empty() && prefix.ends_with(' ') ? start + ' ' : start;
}

std::vector<bool> Vocabulary::starting_with(std::string_view prefix) const {
  const auto& sorted = alphabet_->sorted;
  std::call_once(alphabet_->once, [this] {
    for (Index i = 0; i < size(); ++i) alphabet_->sorted.emplace_back(fold_case(shown(i)), i);
    std::ranges::sort(alphabet_->sorted);
  });
  const std::string start = folded_prefix(prefix);
  std::vector matches(size(), false);
  for (auto next = std::ranges::lower_bound(sorted, std::pair(start, Index{0}));
       next != sorted.end() && next->first.starts_with(start); ++next)
    matches[next->second] = true;
  return matches;
}

std::string Vocabulary::plain_key(std::string_view label) const {
  return spec_.ignores_case ? fold_case(label) : normalize_label(label);
}

void Vocabulary::index_names() {
  const std::vector<std::string>& names = details_.names;
  // A display name is ambiguous if several labels share it, or if it is also another label's id.
  std::vector is_ambiguous(names.size(), false);
  for (Index i = 0; i < names.size(); ++i) {
    if (names[i].empty()) continue;
    const std::string key = fold_case(names[i]);
    if (const auto other = by_name_.find(key)) {
      is_ambiguous[i] = is_ambiguous[*other] = true;
      const Index shared = shared_names_.intern(key);
      if (shared == namesakes_.size()) namesakes_.push_back({*other});
      namesakes_[shared].push_back(i);
    }
    if (find_label(names[i]).value_or(i) != i) is_ambiguous[i] = true;
    by_name_.add(key, i);
  }
  for (Index i = 0; i < names.size(); ++i) {
    if (is_ambiguous[i]) {
      shown_.push_back(fmt::format("{} ({})", names[i], labels_[i]));
    } else {
      shown_.push_back(names[i].empty() ? labels_[i] : names[i]);
    }
    if (!names[i].empty()) by_shown_.add(fold_case(shown_[i]), i);
  }
}

Vocabulary Vocabulary::counting(Mode mode, Index size) {
  std::vector<std::uint64_t> numbers(size);
  std::iota(numbers.begin(), numbers.end(), 1);
  return of_numbers(mode, numbers);
}

Vocabulary Vocabulary::of_numbers(Mode mode, std::span<const std::uint64_t> numbers) {
  std::vector<std::string> labels;
  labels.reserve(numbers.size());
  for (const std::uint64_t number : numbers) labels.push_back(std::to_string(number));
  return {{fmt::format("mode{}", mode + 1)}, std::move(labels)};
}

std::optional<Index> Vocabulary::find_label(std::string_view label) const {
  if (!is_utf8(label)) return std::nullopt;
  if (const auto index = keys_.find(plain_key(label))) return index;
  if (!spec_.words) return std::nullopt;
  return stems_.find(spec_.key(label));
}

std::optional<Index> Vocabulary::find(std::string_view label) const {
  if (const auto index = find_label(label)) return index;
  if (shown_.empty() || !is_utf8(label)) return std::nullopt;
  return by_shown_.find(fold_case(label));
}

std::optional<Index> Vocabulary::find_name(std::string_view name, bool must_be_unique) const {
  if (shown_.empty() || !is_utf8(name)) return std::nullopt;
  const std::string key = fold_case(name);
  if (const auto index = by_shown_.find(key)) return index;
  if (must_be_unique && shared_names_.find(key)) return std::nullopt;
  return by_name_.find(key);
}

std::vector<Index> Vocabulary::sharing_name(std::string_view name) const {
  const auto shared = is_utf8(name) ? shared_names_.find(fold_case(name)) : std::nullopt;
  return shared ? namesakes_[*shared] : std::vector<Index>{};
}

std::optional<std::string> Vocabulary::describe_doubt(std::string_view label) const {
  if (shown_.empty()) return std::nullopt;
  const auto index = find_label(label);
  if (!index) return std::nullopt;
  const auto named = by_name_.find(fold_case(label));
  if (!named || named == index) return std::nullopt;
  return fmt::format("{} is taken as the label of {}; for the {} of that name, give {}",
                     in_quotes(label), in_quotes(shown(*index)), name(), in_quotes(shown(*named)));
}

Index Vocabulary::at(std::string_view label) const {
  if (const auto index = find(label)) return *index;
  throw UnknownLabel(describe_unknown(label));
}

std::string Vocabulary::describe_unknown(std::string_view label, bool suggests,
                                         const std::function<bool(Index)>& may_suggest) const {
  std::vector<std::string> near;
  if (suggests) {
    for (const Index i : nearest_spellings(shown_.empty() ? labels_ : details_.names, label)) {
      if (!may_suggest || may_suggest(i)) near.push_back(in_quotes(shown(i)));
    }
  }
  return fmt::format(
      "there is no {} {}{}", name(), in_quotes(label),
      near.empty() ? "" : fmt::format(" (did you mean {}?)", fmt::join(near, " or ")));
}

Vocabulary Vocabulary::subset(std::span<const Index> indices) const {
  const auto pick = [&]<class T>(const std::vector<T>& all) {
    std::vector<T> picked(all.empty() ? 0 : indices.size());
    for (Count i = 0; i < picked.size(); ++i) picked[i] = all.at(indices[i]);
    return picked;
  };
  return {spec_,
          pick(labels_),
          {pick(details_.names), pick(details_.weights), pick(details_.means),
           pick(details_.deviations)}};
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

Vocabularies numbered_like(const Vocabularies& modes, const Shape& sizes) {
  Vocabularies numbered;
  for (Mode mode = 0; mode < modes.size(); ++mode)
    numbered.emplace_back(ModeSpec{modes[mode].name()},
                          Vocabulary::counting(mode, sizes.at(mode)).labels());
  return numbered;
}

Mode find_mode(const Vocabularies& modes, std::string_view name) {
  for (Mode mode = 0; mode < modes.size(); ++mode) {
    if (is_utf8(name) && fold_case(modes[mode].name()) == fold_case(name)) return mode;
  }
  for (Mode mode = 0; mode < modes.size(); ++mode) {
    if (trim(name) == std::to_string(mode + 1)) return mode;
  }
  // A time unit such as "month" finds the only mode that is binned by that unit.
  const auto has_unit = [&](const Vocabulary& mode) {
    return mode.spec().period && name_of(*mode.spec().period, kTimeUnitNames) == name;
  };
  if (std::ranges::count_if(modes, has_unit) == 1)
    return std::ranges::find_if(modes, has_unit) - modes.begin();
  // A role finds the only mode with that role: "tag" finds "tagID", and "item" finds the mode that
  // is neither the user nor the tag.
  const std::vector<std::string> names = names_of(modes);
  const Role role = is_utf8(name) ? role_of(name) : Role::other;
  if (role != Role::other && std::ranges::count(names, role, role_of) == 1)
    return std::ranges::find(names, role, role_of) - names.begin();
  const auto has_words = [](const Vocabulary& mode) { return mode.spec().words.has_value(); };
  if (role == Role::term && std::ranges::count_if(modes, has_words) == 1)
    return std::ranges::find_if(modes, has_words) - modes.begin();
  if (name == "item" && names.size() == 3 && std::ranges::count(names, Role::other, role_of) == 1)
    return tagging_order(names)[kItem];
  throw InvalidArgument(fmt::format("there is no mode {}; the modes are {}, or 1 to {}",
                                    in_quotes(name), fmt::join(names_of(modes), ", "),
                                    modes.size()));
}

}  // namespace cubesvd
