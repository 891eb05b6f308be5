#pragma once

#include <set>

#include "cubesvd/base/error.hpp"
#include "cubesvd/model/forget.hpp"

namespace cubesvd {

/// A set of filters, which tells quickly whether any of them matches a tagging.
class FilterSet {
 public:
  /// It borrows `modes`, whose rules say which spellings are one label.
  explicit FilterSet(const Vocabularies& modes) : modes_(modes) {}

  void add(const TaggingFilter& filter) {
    users_.insert(key(kUser, filter.user));
    keys_.insert({key(kUser, filter.user), key(kItem, filter.item), key(kTag, filter.tag)});
  }
  /// Whether any filter is for this user.
  [[nodiscard]] bool names(std::string_view user) const {
    return !users_.empty() && users_.contains(key(kUser, user));
  }
  [[nodiscard]] bool covers(std::string_view user, std::string_view item,
                            std::string_view tag) const {
    if (!names(user)) return false;
    const auto has = [&](std::string_view own_item, std::string_view own_tag) {
      return keys_.contains({key(kUser, user), key(kItem, own_item), key(kTag, own_tag)});
    };
    // An empty item or tag in a filter matches any.
    return has("", "") || has(item, "") || has("", tag) || has(item, tag);
  }
  [[nodiscard]] bool covers(const SparseTensor& taggings, Count entry) const {
    const auto label = [&](Mode mode) -> std::string_view {
      return modes_[mode].label(taggings.coordinates(mode)[entry]);
    };
    return covers(label(kUser), label(kItem), label(kTag));
  }

 private:
  [[nodiscard]] std::string key(Mode mode, std::string_view label) const {
    return label.empty() ? "" : modes_[mode].spec().key(label);
  }

  const Vocabularies& modes_;
  std::set<std::string> users_;
  std::set<std::array<std::string, 3>> keys_;
};

/// @throws InvalidArgument unless the model was trained on taggings.
inline const TableRows& taggings_of(const Model& model) {
  if (!model.engine || !model.holds_taggings())
    throw InvalidArgument(
        "only a model that was trained on taggings can take or lose them one by one");
  return model.engine->table().rows;
}

inline constexpr const char* kNothingLeft =
    "that would leave nothing of what the model was made from";

}  // namespace cubesvd
