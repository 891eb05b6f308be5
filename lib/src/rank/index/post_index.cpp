#include "rank/index/post_index.hpp"

#include "cubesvd/base/checked.hpp"

namespace cubesvd {
namespace {

// A post's tags with their times, after `changes` to that post.
OwnedRow tags_after(const SparseRow& old, std::span<const CellChange* const> changes) {
  std::map<Index, double> times;
  for (Count k = 0; k < old.size(); ++k) times[old.indices[k]] = old.values[k];
  for (const CellChange* change : changes) {
    if (change->step < 0) {
      times.erase(change->cell[kTag]);
    } else {
      times[change->cell[kTag]] = change->time;
    }
  }
  OwnedRow row;
  for (const auto& [tag, time] : times) row.append(tag, time);
  return row;
}

}  // namespace

struct PostIndex::Base {
  Base(const SparseTensor& taggings, std::span<const double> times) {
    const auto users = taggings.coordinates(kUser);
    const auto items = taggings.coordinates(kItem);
    std::vector<Index> post_users;
    std::vector<Index> post_items;
    for (Count i = 0; i < taggings.size(); ++i) {
      const double time = times.empty() ? 0 : times[i];
      if (i == 0 || users[i] != users[i - 1] || items[i] != items[i - 1]) {
        first_entries.push_back(i);
        posts.push_back({users[i], items[i], time});
        post_users.push_back(users[i]);
        post_items.push_back(items[i]);
      }
      posts.back().time = std::max(posts.back().time, time);
    }
    first_entries.push_back(taggings.size());
    of_users = group_positions(post_users, taggings.shape()[kUser]);
    of_items = group_positions(post_items, taggings.shape()[kItem]);
  }

  std::vector<Post> posts;
  std::vector<Count> first_entries;
  Lists of_users;
  Lists of_items;
};

PostIndex::PostIndex(const TableRows& rows) : has_times_(rows.events != nullptr) {
  const SparseTensor& taggings = *rows.cells;
  const auto times = has_times_ ? rows.events->times() : std::span<const double>{};
  base_ = std::make_shared<const Base>(taggings, times);
  size_ = base_->posts.size();
  next_number_ = narrow<Index>(size_);
  posts_ = PatchedArray<Post>(base_->posts);
  tags_ = {base_->first_entries, taggings.coordinates(kTag),
           has_times_ ? times : taggings.values()};
  of_users_ = PatchedLists(base_->of_users);
  of_items_ = PatchedLists(base_->of_items);
}

Count PostIndex::first_entry(Index post) const { return base_->first_entries[post]; }

std::optional<Index> PostIndex::find(Index user, Index item) const {
  const auto item_of = [&](Index number) { return post(number).item; };
  const auto own = of_user(user);
  const auto found = std::ranges::lower_bound(own, item, {}, item_of);
  if (found == own.end() || item_of(*found) != item) return std::nullopt;
  return *found;
}

void PostIndex::apply(const Revision& revision) {
  std::map<std::pair<Index, Index>, std::vector<const CellChange*>> changes_by_post;
  for (const CellChange& change : revision.changes)
    changes_by_post[{change.cell[kUser], change.cell[kItem]}].push_back(&change);

  std::map<Index, ListEdit> user_edits;
  std::map<Index, ListEdit> item_edits;
  for (const auto& [labels, changes] : changes_by_post) {
    Post changed{labels.first, labels.second};
    const std::optional<Index> known = find(changed.user, changed.item);
    const Index number = known.value_or(next_number_);
    OwnedRow new_tags = tags_after(tags(known), changes);
    if (!known) {
      ++next_number_;
      ++size_;
      user_edits[changed.user].added.push_back(number);
      item_edits[changed.item].added.push_back(number);
    } else if (new_tags.indices.empty()) {
      --size_;
      user_edits[changed.user].removed.push_back(number);
      item_edits[changed.item].removed.push_back(number);
    }
    if (has_times_ && !new_tags.values.empty()) changed.time = std::ranges::max(new_tags.values);
    posts_.set(number, changed);
    tags_.set(number, std::move(new_tags));
  }
  of_users_.edit(std::move(user_edits),
                 [&](Index a, Index b) { return post(a).item < post(b).item; });
  of_items_.edit(std::move(item_edits),
                 [&](Index a, Index b) { return post(a).user < post(b).user; });
}

}  // namespace cubesvd
