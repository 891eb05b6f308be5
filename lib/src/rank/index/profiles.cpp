#include "rank/index/profiles.hpp"

#include <cmath>
#include <functional>
#include <set>
#include <utility>

#include "analysis/best_of.hpp"
#include "base/parallel.hpp"
#include "cubesvd/base/random.hpp"

namespace cubesvd {
namespace {

constexpr Count kProfileLength = 48;

enum class Scaling { none, unit_length };

OwnedRow row_from(BestOf best, Scaling scaling) {
  Ranking entries = std::move(best).ranking();
  std::ranges::sort(entries, {}, &Scored::index);
  double squares = 0;
  for (const Scored& entry : entries) squares += entry.score * entry.score;
  const double length = scaling == Scaling::unit_length ? std::sqrt(squares) : 1;
  OwnedRow row;
  row.indices.reserve(entries.size());
  row.values.reserve(entries.size());
  for (const auto [column, value] : entries) row.append(column, value / length);
  return row;
}

// A sparse accumulator for one row at a time, of positive values.
class RowAccumulator {
 public:
  explicit RowAccumulator(Count columns) : sums_(columns, 0.0) {}

  void add(Index column, double value) {
    if (sums_[column] == 0) touched_.push_back(column);
    sums_[column] += value;
  }

  // Returns the largest sums, and is then ready for the next row.
  OwnedRow take_largest(Scaling scaling) {
    BestOf best(kProfileLength);
    for (const Index column : touched_) {
      best.offer({column, sums_[column]});
      sums_[column] = 0;
    }
    touched_.clear();
    return row_from(std::move(best), scaling);
  }

 private:
  std::vector<double> sums_;
  std::vector<Index> touched_;
};

// Each row is cut as it is made. A whole sparse product would have tens of millions of entries.
CsrMatrix matrix_of_rows(Count rows, Count columns,
                         const std::function<OwnedRow(Index, RowAccumulator&)>& make_row) {
  std::vector<OwnedRow> made(rows);
  const Count parts = part_count(rows, 256);
  for_each_part(parts, [&](Count part) {
    RowAccumulator accumulator(columns);
    for (Count row = part; row < rows; row += parts)
      made[row] = make_row(static_cast<Index>(row), accumulator);
  });
  Buffer<Count> offsets{0};
  Buffer<Index> indices;
  Buffer<double> values;
  for (const OwnedRow& row : made) {
    indices.insert(indices.end(), row.indices.begin(), row.indices.end());
    values.insert(values.end(), row.values.begin(), row.values.end());
    offsets.push_back(indices.size());
  }
  return {columns, std::move(offsets), std::move(indices), std::move(values)};
}

// The mean of `row_of(member)` over the members. An even sample of a thousand serves as well as
// all.
template <class RowOf>
OwnedRow mean_row(std::span<const Index> members, const RowOf& row_of, Scaling scaling,
                  RowAccumulator& accumulator) {
  const Count stride = members.size() / 1000 + 1;
  const Count sampled = (members.size() + stride - 1) / stride;
  for (Count i = 0; i < members.size(); i += stride) {
    const SparseRow row = row_of(members[i]);
    if (row.size() > kMostTagsToPair) continue;
    for (Count k = 0; k < row.size(); ++k)
      accumulator.add(row.indices[k], row.values[k] / static_cast<double>(sampled));
  }
  return accumulator.take_largest(scaling);
}

}  // namespace

// Makes profiles of the co-occurrences of two modes. A column that most rows have tells little
// about any of them, so it gets a low weight.
class TfIdf {
 public:
  enum class Counts { used, ignored };

  TfIdf(const TableIndex& index, Mode row_mode, Mode column_mode, Counts counts) : counts_(counts) {
    constexpr double kPseudoRows = 20;
    const Index rows = index.shape()[row_mode];
    const Index columns = index.shape()[column_mode];
    const PatchedRows& pairs = index.pairs(row_mode, column_mode);
    std::vector rows_with_column(columns, 0.0);
    for (Index row = 0; row < rows; ++row) {
      for (const Index column : pairs[row].indices) ++rows_with_column[column];
    }
    // The last weight is for any new column, which is in one row.
    rows_with_column.push_back(1);
    for (const double count : rows_with_column)
      weights_.push_back(std::log1p(rows / (count + kPseudoRows)));
    profiles_ = matrix_of_rows(rows, columns,
                               [&](Index row, RowAccumulator&) { return profile(pairs[row]); });
  }

  [[nodiscard]] const CsrMatrix& profiles() const { return profiles_; }
  [[nodiscard]] OwnedRow profile(const SparseRow& row) const {
    BestOf best(kProfileLength);
    for (Count k = 0; k < row.size(); ++k) {
      const double count = counts_ == Counts::used ? row.values[k] : 1;
      const double weight = weights_[std::min<Count>(row.indices[k], weights_.size() - 1)];
      // count^0.75 <= count, so `pow` is skipped when even the plain count cannot get in.
      if (count * weight >= best.threshold())
        best.offer({row.indices[k], std::pow(count, 0.75) * weight});
    }
    return row_from(std::move(best), Scaling::unit_length);
  }

 private:
  Counts counts_;
  std::vector<double> weights_;
  CsrMatrix profiles_;
};

namespace {

// Posts sort by this key into a user's history.
auto history_key(const Post& post) { return std::pair(-post.time, Random(post.item).next()); }

// Of the uses of a tag on an item, how many are shared with another user.
double shared_uses(double uses) { return uses > 1 ? uses : 0; }

std::vector<Index> shared_among(const SparseRow& counts) {
  std::vector<Index> tags;
  for (Count k = 0; k < counts.size(); ++k) {
    if (counts.values[k] > 1) tags.push_back(counts.indices[k]);
  }
  return tags;
}

CsrMatrix find_related_tags(const TableIndex& index, const CsrMatrix& item_profiles) {
  const PatchedRows& items_of_tags = index.pairs(kTag, kItem);
  const auto profile_of = [&](Index item) { return SparseRow(item_profiles, item); };
  const Index tags = index.shape()[kTag];
  return matrix_of_rows(tags, tags, [&](Index tag, RowAccumulator& accumulator) {
    return mean_row(items_of_tags[tag].indices, profile_of, Scaling::unit_length, accumulator);
  });
}

CsrMatrix find_co_occurring_tags(const TableIndex& index) {
  const SparseTensor& taggings = *index.rows().cells;
  const PostIndex& posts = index.posts();
  const Index tags = index.shape()[kTag];
  std::vector<Index> post_of_entry(taggings.size());
  for (Index post = 0; post < posts.size(); ++post) {
    for (Count entry = posts.first_entry(post); entry < posts.first_entry(post + 1); ++entry)
      post_of_entry[entry] = post;
  }
  Lists posts_of_tags = group_positions(taggings.coordinates(kTag), tags);
  for (Index& entry : posts_of_tags.items) entry = post_of_entry[entry];

  // Each value of the taggings is 1.
  const auto tags_of = [&](Index post) {
    const auto own = posts.tags(post).indices;
    return SparseRow(own, taggings.values().first(own.size()));
  };
  return matrix_of_rows(tags, tags, [&](Index tag, RowAccumulator& accumulator) {
    return mean_row(posts_of_tags[tag], tags_of, Scaling::none, accumulator);
  });
}

}  // namespace

struct Profiles::Base {
  explicit Base(const TableIndex& index)
      : user_tags(index, kUser, kTag, TfIdf::Counts::used),
        item_tags(index, kItem, kTag, TfIdf::Counts::used),
        item_users(index, kItem, kUser, TfIdf::Counts::ignored),
        related_tags(find_related_tags(index, item_tags.profiles())),
        co_occurring_tags(find_co_occurring_tags(index)),
        tag_conformity(index.shape()[kTag], 0.0) {
    for (Index item = 0; item < index.shape()[kItem]; ++item) {
      const SparseRow counts = index.pairs(kItem, kTag)[item];
      for (Count k = 0; k < counts.size(); ++k) {
        const Index tag = counts.indices[k];
        tag_conformity[tag] += shared_uses(counts.values[k]) / index.totals(kTag)[tag];
      }
      std::ranges::copy(shared_among(counts), std::back_inserter(shared_tags.items));
      shared_tags.offsets.push_back(shared_tags.items.size());
    }
    const PostIndex& posts = index.posts();
    for (Index user = 0; user < index.shape()[kUser]; ++user) {
      std::ranges::copy(posts.of_user(user), std::back_inserter(histories.items));
      std::ranges::sort(std::span(histories.items).subspan(histories.offsets.back()), {},
                        [&](Index post) { return history_key(posts.post(post)); });
      histories.offsets.push_back(histories.items.size());
    }
  }

  TfIdf user_tags;
  TfIdf item_tags;
  TfIdf item_users;
  CsrMatrix related_tags;
  CsrMatrix co_occurring_tags;
  std::vector<double> tag_conformity;
  Lists histories;
  Lists shared_tags;
};

Profiles::Profiles(const TableIndex& index)
    : base(std::make_shared<const Base>(index)),
      user_tags(base->user_tags.profiles()),
      item_tags(base->item_tags.profiles()),
      item_users(base->item_users.profiles()),
      related_tags(base->related_tags),
      co_occurring_tags(base->co_occurring_tags),
      tag_conformity(base->tag_conformity),
      histories(base->histories),
      shared_tags(base->shared_tags) {}

void Profiles::apply(const Revision& revision, const TableIndex& before, const TableIndex& after) {
  std::set<Index> users;
  std::set<Index> items;
  for (const CellChange& change : revision.changes) {
    users.insert(change.cell[kUser]);
    items.insert(change.cell[kItem]);
  }
  for (const Index user : users)
    user_tags.set(user, base->user_tags.profile(after.pairs(kUser, kTag)[user]));
  for (const Index item : items) {
    const SparseRow tag_counts = after.pairs(kItem, kTag)[item];
    item_tags.set(item, base->item_tags.profile(tag_counts));
    shared_tags.set(item, shared_among(tag_counts));
    item_users.set(item, base->item_users.profile(after.pairs(kItem, kUser)[item]));
  }
  apply_to_histories(revision, before.posts(), after.posts());
  apply_to_tags(revision, before, after);
}

void Profiles::apply_to_histories(const Revision& revision, const PostIndex& before,
                                  const PostIndex& after) {
  std::set<std::pair<Index, Index>> changed_posts;
  for (const CellChange& change : revision.changes)
    changed_posts.emplace(change.cell[kUser], change.cell[kItem]);
  std::map<Index, ListEdit> edits;
  for (const auto& [user, item] : changed_posts) {
    if (const auto old = before.find(user, item)) edits[user].removed.push_back(*old);
    if (const auto post = after.find(user, item)) edits[user].added.push_back(*post);
  }
  histories.edit(std::move(edits), [&](Index a, Index b) {
    return history_key(after.post(a)) < history_key(after.post(b));
  });
}

void Profiles::apply_to_tags(const Revision& revision, const TableIndex& before,
                             const TableIndex& after) {
  struct Changes {
    std::set<Index> items;
    /// A post that has gained the tag.
    std::optional<Index> post;
  };
  std::map<Index, Changes> changes_by_tag;
  for (const auto& [cell, step, time] : revision.changes) {
    Changes& changes = changes_by_tag[cell[kTag]];
    changes.items.insert(cell[kItem]);
    if (step > 0) changes.post = after.posts().find(cell[kUser], cell[kItem]);
  }
  for (const auto& [tag, changes] : changes_by_tag) {
    const double uses_before = before.totals(kTag)[tag];
    double shared = std::round(tag_conformity[tag] * uses_before);
    for (const Index item : changes.items) {
      shared += shared_uses(after.pairs(kItem, kTag)[item].at(tag));
      shared -= shared_uses(before.pairs(kItem, kTag)[item].at(tag));
    }
    tag_conformity.set(tag, shared / std::max(after.totals(kTag)[tag], 1.0));
    if (uses_before == 0 && changes.post) relate_new_tag(tag, *changes.post, after.posts());
  }
}

// A new tag is related to others by one of its posts alone.
void Profiles::relate_new_tag(Index tag, Index post, const PostIndex& posts) {
  const auto [related, weights] = item_tags[posts.post(post).item];
  related_tags.set(tag, {{related.begin(), related.end()}, {weights.begin(), weights.end()}});
  BestOf best(kProfileLength);
  if (const auto post_tags = posts.tags(post).indices; post_tags.size() <= kMostTagsToPair) {
    for (const Index other : post_tags) best.offer({other, 1});
  }
  co_occurring_tags.set(tag, row_from(std::move(best), Scaling::none));
}

}  // namespace cubesvd
