#include "model/live/reviser.hpp"

#include <fmt/format.h>

#include <chrono>
#include <cmath>

#include "cubesvd/data/text.hpp"
#include "recommend/live/live_taggings.hpp"

namespace cubesvd {

std::string Reviser::id_of(Mode mode, const std::string& text, const LabelKinds& kinds) const {
  const char* role = std::array{"user", "item", "tag"}.at(mode);
  if (text.size() > LiveModel::kMaxLabel || !is_utf8(text) || text.find('\0') != std::string::npos)
    throw InvalidArgument(
        fmt::format("the {} must be UTF-8 text of at most {} bytes", role, LiveModel::kMaxLabel));
  std::string id = normalize_label(text);
  if (id.empty()) throw InvalidArgument(fmt::format("the {} is missing or blank", role));
  const Vocabulary& known = snapshot_.base().modes[mode];
  const bool is_name = kinds[mode] == LabelKind::name;
  const LiveLabels labels(snapshot_, mode);
  const auto index = is_name ? known.find_name(text) : labels.find_label(text);
  if (index && !labels.is_gone(*index)) return labels.label(*index);
  const auto named = known.find_name(text, false);
  const bool is_a_name = named && !labels.is_gone(*named);
  if (is_name)
    throw InvalidArgument(fmt::format("{} {} has the name {}; give the id",
                                      is_a_name ? "more than one" : "no", role, in_quotes(text)));
  // To guess would let a repeated deletion fall on whoever has the deleted id as a name.
  if (is_a_name && kinds[mode] == LabelKind::either)
    throw InvalidArgument(
        fmt::format("no {0} has the id {1}, but one has that name; say which is meant, with "
                    "ids={0} or names={0}",
                    role, in_quotes(text)));
  return id;
}

Addition Reviser::by_ids(const Tagging& tagging, const LabelKinds& kinds) const {
  if (!std::isfinite(tagging.time.value_or(0))) throw InvalidArgument("the time must be finite");
  Addition addition{{id_of(kUser, tagging.user, kinds), id_of(kItem, tagging.item, kinds),
                     id_of(kTag, tagging.tag, kinds)}};
  const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
  const bool has_times = snapshot_.recommender()->live_taggings().has_times();
  addition.time = tagging.time.value_or(
      (has_times ? time_of(addition.ids) : std::nullopt).value_or(std::floor(now.count())));
  addition.is_dated = tagging.time.has_value();
  return addition;
}

TaggingFilter Reviser::by_ids(const TaggingFilter& filter, const LabelKinds& kinds) const {
  return {id_of(kUser, filter.user, kinds),
          filter.item.empty() ? "" : id_of(kItem, filter.item, kinds),
          filter.tag.empty() ? "" : id_of(kTag, filter.tag, kinds)};
}

std::optional<double> Reviser::time_of(const std::array<std::string, 3>& ids) const {
  std::array<Index, 3> cell{};
  for (const Mode mode : {kUser, kItem, kTag}) {
    const auto index = LiveLabels(snapshot_, mode).find_label(ids[mode]);
    if (!index) return std::nullopt;
    cell[mode] = *index;
  }
  return time_in(cell);
}

std::optional<double> Reviser::time_in(const std::array<Index, 3>& cell) const {
  const LiveTaggings& taggings = snapshot_.recommender()->live_taggings();
  const SparseRow tags = taggings.post_tags(taggings.find_post(cell[kUser], cell[kItem]));
  const Count place = tags.find(cell[kTag]);
  if (place == tags.size()) return std::nullopt;
  // In a model without times, no time is later.
  return taggings.has_times() ? tags.values[place] : INFINITY;
}

Snapshot::Changes Reviser::changes() const {
  if (snapshot_.changes_) return *snapshot_.changes_;
  return {*snapshot_.recommender(), *snapshot_.predictor(), {}, snapshot_.shape()};
}

void Reviser::add(std::span<const Addition> additions) {
  Snapshot::Changes next = changes();
  Revision revision{next.recommender.live_taggings().shape()};
  const auto index_of = [&](Mode mode, const std::string& id) {
    const LiveLabels labels(snapshot_, mode);
    if (const auto known = labels.find_label(id)) return *known;
    auto& [by_index, by_key] = next.added[mode];
    const std::string key = snapshot_.base().modes[mode].spec().key(id);
    if (const Index* added = by_key.find(key); added != nullptr && *added >= labels.size())
      return *added;
    by_index.set(revision.shape[mode], id);
    by_key.set(key, revision.shape[mode]);
    ++next.sizes[mode];
    return revision.shape[mode]++;
  };
  std::map<std::array<Index, 3>, double> latest;
  for (const auto& [ids, time, is_dated] : additions) {
    const std::array cell{index_of(kUser, ids[kUser]), index_of(kItem, ids[kItem]),
                          index_of(kTag, ids[kTag])};
    double& own = latest.emplace(cell, time).first->second;
    own = std::max(own, time);
  }
  for (const auto& [cell, time] : latest) {
    const auto held = time_in(cell);
    if (!held || *held < time) revision.changes.push_back({cell, held ? 0 : 1, time});
  }
  apply(revision, std::move(next));
}

void Reviser::remove(const TaggingFilter& filter) {
  const auto user = LiveLabels(snapshot_, kUser).find_label(filter.user);
  const auto item = LiveLabels(snapshot_, kItem).find_label(filter.item);
  const auto tag = LiveLabels(snapshot_, kTag).find_label(filter.tag);
  if (!user || (!item && !filter.item.empty()) || (!tag && !filter.tag.empty())) return;
  const LiveTaggings& taggings = snapshot_.recommender()->live_taggings();
  Revision revision{taggings.shape()};
  const auto take_from = [&](std::optional<Index> post) {
    for (const Index given : taggings.post_tags(post).indices) {
      if (tag.value_or(given) == given)
        revision.changes.push_back({{*user, taggings.post(*post).item, given}, -1});
    }
  };
  if (item) {
    take_from(taggings.find_post(*user, *item));
  } else {
    std::ranges::for_each(taggings.user_posts(user), take_from);
  }
  apply(revision, changes());
}

void Reviser::apply(const Revision& revision, Snapshot::Changes next) {
  if (revision.changes.empty()) return;
  next.recommender = next.recommender.after(revision);
  next.predictor = next.predictor.after(revision);
  for (const Mode mode : {kUser, kItem, kTag}) {
    for (const auto& [label, step] : steps_by_label(revision, mode))
      next.sizes[mode] -= next.predictor.is_gone(mode, label) ? 1 : 0;
  }
  snapshot_.changes_ = std::make_shared<const Snapshot::Changes>(std::move(next));
}

}  // namespace cubesvd
