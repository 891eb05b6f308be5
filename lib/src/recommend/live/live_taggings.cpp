#include "recommend/live/live_taggings.hpp"

#include "cubesvd/base/checked.hpp"

namespace cubesvd {
namespace {

OwnedRow tags_after(const SparseRow& old, std::span<const TaggingChange> changes) {
  std::map<Index, double> times;
  for (Count k = 0; k < old.size(); ++k) times[old.indices[k]] = old.values[k];
  for (const auto& [cell, step, time] : changes) {
    times[cell[kTag]] = time;
    if (step < 0) times.erase(cell[kTag]);
  }
  OwnedRow row;
  for (const auto& [tag, time] : times) {
    row.indices.push_back(tag);
    row.values.push_back(time);
  }
  return row;
}

}  // namespace

LiveTaggings::LiveTaggings(const Taggings& base)
    : base_(&base),
      shape_(base.shape()),
      size_(base.size()),
      post_count_(base.posts().size()),
      next_post_(narrow<Index>(post_count_)),
      posts_(base.posts()),
      post_tags_(base.post_tags(), base.times()),
      user_posts_(base.user_posts().offsets(), base.user_posts().indices()),
      item_posts_(base.item_posts().offsets(), base.item_posts().indices()),
      user_tags_(base.user_tags()),
      item_tags_(base.item_tags()),
      tag_counts_(base.tag_counts()) {}

std::optional<Index> LiveTaggings::find_post(Index user, Index item) const {
  const auto own = user_posts(user);
  const auto found =
      std::ranges::lower_bound(own, item, {}, [&](Index number) { return post(number).item; });
  return found != own.end() && post(*found).item == item ? std::optional(*found) : std::nullopt;
}

void LiveTaggings::apply(const Revision& revision) {
  shape_ = revision.shape;
  apply_to_posts(revision);
  user_tags_.count(revision, kUser, kTag);
  item_tags_.count(revision, kItem, kTag);
  ListEdit moved;
  for (const auto& [tag, step] : steps_by_label(revision, kTag)) {
    size_ = static_cast<Count>(static_cast<double>(size_) + step);
    if (tag_counts_.has_changed(tag)) moved.removed.push_back(tag);
    tag_counts_.set(tag, tag_count(tag) + step);
    if (tag_count(tag) > 0) moved.added.push_back(tag);
  }
  changed_tags_.edit({{0, std::move(moved)}},
                     [&](Index tag, Index other) { return is_more_popular(tag, other); });
}

void LiveTaggings::apply_to_posts(const Revision& revision) {
  std::map<Index, ListEdit> of_users;
  std::map<Index, ListEdit> of_items;
  for (std::span left = revision.changes; !left.empty();) {
    Post own{left[0].cell[kUser], left[0].cell[kItem]};
    const auto end = std::ranges::find_if(left, [&](const TaggingChange& change) {
      return change.cell[kUser] != own.user || change.cell[kItem] != own.item;
    });
    const auto known = find_post(own.user, own.item);
    const Index number = known ? *known : next_post_++;
    OwnedRow tags = tags_after(post_tags(known), {left.begin(), end});
    left = {end, left.end()};
    if (!known || tags.indices.empty()) {
      const auto list = known ? &ListEdit::removed : &ListEdit::added;
      (of_users[own.user].*list).push_back(number);
      (of_items[own.item].*list).push_back(number);
      known ? --post_count_ : ++post_count_;
    }
    if (has_times() && !tags.values.empty()) own.time = std::ranges::max(tags.values);
    posts_.set(number, own);
    post_tags_.set(number, std::move(tags));
  }
  user_posts_.edit(std::move(of_users),
                   [&](Index a, Index b) { return post(a).item < post(b).item; });
  item_posts_.edit(std::move(of_items),
                   [&](Index a, Index b) { return post(a).user < post(b).user; });
}

}  // namespace cubesvd
