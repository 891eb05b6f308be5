#include "model/live/reviser.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "cubesvd/data/text.hpp"
#include "model/label_to_change.hpp"
#include "model/live/write_times.hpp"

namespace cubesvd {

std::string Reviser::id_of(Mode mode, const std::string& text, const LabelKinds& kinds) const {
  const std::string_view role = kRoleNames.at(mode);
  if (!is_utf8(text) || text.find('\0') != std::string::npos)
    throw InvalidArgument(fmt::format("the {} must be UTF-8 text", role));
  std::string id = normalize_label(text);
  if (id.empty()) throw InvalidArgument(fmt::format("the {} is missing or blank", role));
  const auto index = label_to_change(snapshot_, mode, text, kinds[mode],
                                     fmt::format("ids={0} or names={0}", role));
  return index ? LiveLabels(snapshot_, mode).label(*index) : id;
}

Addition Reviser::by_ids(const Tagging& tagging, const LabelKinds& kinds) const {
  Addition addition{{id_of(kUser, tagging.user, kinds), id_of(kItem, tagging.item, kinds),
                     id_of(kTag, tagging.tag, kinds)}};
  for (const Mode mode : {kUser, kItem, kTag}) {
    const auto index = LiveLabels(snapshot_, mode).find_label(addition.ids[mode]);
    if (!index && addition.ids[mode].size() > LiveModel::kMaxLabel)
      throw InvalidArgument(fmt::format("a new {} may have at most {} bytes", kRoleNames.at(mode),
                                        LiveModel::kMaxLabel));
    const std::vector<std::string>& names = snapshot_.base().modes[mode].details().names;
    if (!index || *index >= names.size()) continue;
    addition.names.resize(addition.ids.size());
    addition.names[mode] = names[*index];
  }
  const bool has_times = table_index().posts().has_times();
  const auto known_time = has_times ? time_of(addition.ids) : std::nullopt;
  addition.time = tagging.time.value_or(known_time.value_or(std::floor(unix_time_now())));
  // The time of a known tagging never moves back.
  addition.time = std::max(addition.time, known_time.value_or(addition.time));
  addition.is_dated = tagging.time == addition.time;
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
  const PostIndex& posts = table_index().posts();
  const SparseRow tags = posts.tags(posts.find(cell[kUser], cell[kItem]));
  const Count place = tags.find(cell[kTag]);
  if (place == tags.size()) return std::nullopt;
  // In a model without times, infinity keeps any write from counting as more recent.
  return posts.has_times() ? tags.values[place] : INFINITY;
}

Snapshot::Changes Reviser::changes() const {
  if (snapshot_.changes_) return *snapshot_.changes_;
  return {*snapshot_.engine(), {}, snapshot_.shape()};
}

void Reviser::add(std::span<const Addition> additions) {
  Snapshot::Changes next = changes();
  Revision revision{table_index().shape()};
  const auto index_of = [&](Mode mode, const std::string& id) {
    const LiveLabels labels(snapshot_, mode);
    if (const auto known = labels.find_label(id)) return *known;
    auto& [by_index, by_key] = next.added[mode];
    const std::string key = snapshot_.base().modes[mode].spec().key(id);
    // Reuses a label that this call has added. A lower index belongs to a removed label.
    if (const Index* added = by_key.find(key); added != nullptr && *added >= labels.size())
      return *added;
    by_index.set(revision.shape[mode], id);
    by_key.set(key, revision.shape[mode]);
    ++next.sizes[mode];
    return revision.shape[mode]++;
  };
  std::map<std::array<Index, 3>, double> latest;
  for (const auto& [ids, time, is_dated, names] : additions) {
    const std::array cell{index_of(kUser, ids[kUser]), index_of(kItem, ids[kItem]),
                          index_of(kTag, ids[kTag])};
    double& own = latest.emplace(cell, time).first->second;
    own = std::max(own, time);
  }
  for (const auto& [cell, time] : latest) {
    const auto held = time_in(cell);
    const bool is_new_or_later = !held || *held < time;
    if (!is_new_or_later) continue;
    // A known tagging only takes the later time.
    const double added_count = held ? 0.0 : 1.0;
    revision.changes.push_back({{cell.begin(), cell.end()}, added_count, time});
  }
  apply(revision, std::move(next));
}

std::vector<CellChange> Reviser::matches(const TaggingFilter& filter) const {
  const auto user = LiveLabels(snapshot_, kUser).find_label(filter.user);
  const auto item = LiveLabels(snapshot_, kItem).find_label(filter.item);
  const auto tag = LiveLabels(snapshot_, kTag).find_label(filter.tag);
  if (!user || (!item && !filter.item.empty()) || (!tag && !filter.tag.empty())) return {};
  const PostIndex& posts = table_index().posts();
  std::vector<CellChange> found;
  const auto take_from = [&](std::optional<Index> post) {
    const SparseRow tags = posts.tags(post);
    for (Count i = 0; i < tags.size(); ++i) {
      if (tag && tags.indices[i] != *tag) continue;
      found.push_back({{*user, posts.post(*post).item, tags.indices[i]},
                       -1,
                       posts.has_times() ? tags.values[i] : 0});
    }
  };
  if (item) {
    take_from(posts.find(*user, *item));
  } else {
    std::ranges::for_each(posts.of_user(user), take_from);
  }
  return found;
}

Deletion Reviser::deletion_of(const TaggingFilter& filter) const {
  // The clock that dated the taggings may be ahead of ours, and they must be covered all the same.
  double time = unix_time_now();
  for (const CellChange& tagging : matches(filter)) time = std::max(time, tagging.time);
  return {filter, time};
}

std::vector<TaggingFilter> Reviser::taggings_except(const TaggingFilter& post,
                                                    std::span<const Addition> kept) const {
  const LiveLabels tags(snapshot_, kTag);
  std::set<std::optional<Index>> kept_tags;
  for (const Addition& addition : kept) kept_tags.insert(tags.find_label(addition.ids[kTag]));
  std::vector<TaggingFilter> others;
  for (const CellChange& tagging : matches(post)) {
    if (!kept_tags.contains(tagging.cell[kTag]))
      others.push_back({post.user, post.item, tags.label(tagging.cell[kTag])});
  }
  return others;
}

void Reviser::remove(const TaggingFilter& filter) {
  apply({table_index().shape(), matches(filter)}, changes());
}

void Reviser::apply(const Revision& revision, Snapshot::Changes next) {
  if (revision.changes.empty()) return;
  next.engine = next.engine.after(revision);
  for (const Mode mode : {kUser, kItem, kTag}) {
    std::set<Index> gone;
    for (const CellChange& change : revision.changes) {
      if (next.engine.index().is_gone(mode, change.cell[mode])) gone.insert(change.cell[mode]);
    }
    next.sizes[mode] -= static_cast<Index>(gone.size());
  }
  snapshot_.changes_ = std::make_shared<const Snapshot::Changes>(std::move(next));
}

}  // namespace cubesvd
