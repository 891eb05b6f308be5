#include "recommend/auto/profiles.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>
#include <utility>

#include "analysis/best_of.hpp"
#include "base/parallel.hpp"
#include "cubesvd/base/random.hpp"
#include "recommend/sparse_row.hpp"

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
  for (const auto [column, value] : entries) {
    row.indices.push_back(column);
    row.values.push_back(value / length);
  }
  return row;
}

// Sums the positive entries of one row at a time, and keeps the largest of each.
class RowBuilder {
 public:
  explicit RowBuilder(Count columns) : sums_(columns, 0.0) {}

  void add(Index column, double value) {
    if (sums_[column] == 0) touched_.push_back(column);
    sums_[column] += value;
  }

  OwnedRow take_largest(Scaling scaling) {
    BestOf best(kProfileLength);
    for (const Index column : touched_) best.offer({column, std::exchange(sums_[column], 0)});
    touched_.clear();
    return row_from(std::move(best), scaling);
  }

 private:
  std::vector<double> sums_;
  std::vector<Index> touched_;
};

// A general sparse product would hold tens of millions of entries before they could be cut.
CsrMatrix cut_rows(Count rows, Count columns,
                   const std::function<OwnedRow(Index, RowBuilder&)>& make) {
  std::vector<OwnedRow> kept(rows);
  const Count parts = part_count(rows, 256);
  for_each_part(parts, [&](Count part) {
    RowBuilder builder(columns);
    for (Count row = part; row < rows; row += parts)
      kept[row] = make(static_cast<Index>(row), builder);
  });
  Buffer<Count> offsets{0};
  Buffer<Index> indices;
  Buffer<double> values;
  for (const OwnedRow& row : kept) {
    indices.insert(indices.end(), row.indices.begin(), row.indices.end());
    values.insert(values.end(), row.values.begin(), row.values.end());
    offsets.push_back(indices.size());
  }
  return {columns, std::move(offsets), std::move(indices), std::move(values)};
}

std::vector<double> column_entries(const CsrMatrix& matrix) {
  std::vector entries(matrix.columns(), 0.0);
  for (const Index column : matrix.indices()) ++entries[column];
  return entries;
}

// Row r is the mean of the rows of `right` that row r of `left` names.
CsrMatrix mean_rows(const CsrMatrix& left, const CsrMatrix& right, Scaling scaling) {
  return cut_rows(left.rows(), right.columns(), [&](Index row, RowBuilder& builder) {
    // An even sample of a thousand serves as well as all.
    const auto members = left.indices(row);
    const Count stride = members.size() / 1000 + 1;
    const Count sampled = (members.size() + stride - 1) / stride;
    for (Count i = 0; i < members.size(); i += stride) {
      const SparseRow member(right, members[i]);
      if (member.size() > kMostTagsToPair) continue;
      for (Count k = 0; k < member.size(); ++k)
        builder.add(member.indices[k], member.values[k] / static_cast<double>(sampled));
    }
    return builder.take_largest(scaling);
  });
}

auto place_in_history(const Post& post) {
  return std::tuple(post.user, -post.time, Random(post.item).next());
}

double shared_uses(double count) { return count > 1 ? count : 0; }

std::vector<Index> shared_among(const SparseRow& counts) {
  std::vector<Index> tags;
  for (Count k = 0; k < counts.size(); ++k) {
    if (counts.values[k] > 1) tags.push_back(counts.indices[k]);
  }
  return tags;
}

}  // namespace

// A column that most rows have tells little about any of them.
class TfIdf {
 public:
  explicit TfIdf(const CsrMatrix& counts) : weights_(column_entries(counts)) {
    // The last weight is for any new column.
    weights_.push_back(1);
    for (double& weight : weights_)
      weight = std::log1p(static_cast<double>(counts.rows()) / (weight + 20));
    profiles_ = cut_rows(counts.rows(), counts.columns(), [&](Index row, RowBuilder&) {
      return profile({counts, row});
    });
  }

  [[nodiscard]] const CsrMatrix& profiles() const { return profiles_; }
  [[nodiscard]] OwnedRow profile(const SparseRow& counts) const {
    BestOf best(kProfileLength);
    for (Count k = 0; k < counts.size(); ++k) {
      const double weight = weights_[std::min<Count>(counts.indices[k], weights_.size() - 1)];
      // The count is no less than its power, which most entries can so do without.
      if (counts.values[k] * weight >= best.threshold())
        best.offer({counts.indices[k], std::pow(counts.values[k], 0.75) * weight});
    }
    return row_from(std::move(best), Scaling::unit_length);
  }

 private:
  std::vector<double> weights_;
  CsrMatrix profiles_;
};

struct Profiles::Base {
  explicit Base(const Taggings& training)
      : user_tags(training.user_tags()),
        item_tags(training.item_tags()),
        item_users(multiply(training.item_posts(), transpose(training.user_posts()))),
        tag_tags(
            mean_rows(transpose(training.item_tags()), item_tags.profiles(), Scaling::unit_length)),
        companions(mean_rows(transpose(training.post_tags()), training.post_tags(), Scaling::none)),
        tag_users(column_entries(training.user_tags())),
        tag_conformity(tag_users.size(), 0.0),
        histories(training.user_posts().indices().begin(), training.user_posts().indices().end()) {
    const CsrMatrix& counts = training.item_tags();
    for (Count k = 0; k < counts.entries(); ++k) {
      const Index tag = counts.indices()[k];
      tag_conformity[tag] += shared_uses(counts.values()[k]) / training.tag_counts()[tag];
    }
    for (Index item = 0; item < counts.rows(); ++item) {
      std::ranges::copy(shared_among({counts, item}), std::back_inserter(shared_tags));
      shared_starts.push_back(shared_tags.size());
    }
    std::ranges::sort(histories, {},
                      [&](Index post) { return place_in_history(training.posts()[post]); });
  }

  TfIdf user_tags;
  TfIdf item_tags;
  TfIdf item_users;
  CsrMatrix tag_tags;
  CsrMatrix companions;
  std::vector<double> tag_users;
  std::vector<double> tag_conformity;
  std::vector<Index> histories;
  std::vector<Count> shared_starts{0};
  std::vector<Index> shared_tags;
};

Profiles::Profiles(const Taggings& training)
    : base(std::make_shared<const Base>(training)),
      taggings(training),
      user_tags(base->user_tags.profiles()),
      item_tags(base->item_tags.profiles()),
      tag_tags(base->tag_tags),
      item_users(base->item_users.profiles()),
      companions(base->companions),
      tag_users(base->tag_users),
      tag_conformity(base->tag_conformity),
      histories(training.user_posts().offsets(), base->histories),
      shared_tags(base->shared_starts, base->shared_tags) {}

void Profiles::apply(const Revision& revision, const LiveTaggings& now) {
  for (const auto& [user, step] : steps_by_label(revision, kUser))
    user_tags.set(user, base->user_tags.profile(now.user_tags(user)));
  for (const auto& [item, step] : steps_by_label(revision, kItem)) {
    item_tags.set(item, base->item_tags.profile(now.item_tags(item)));
    shared_tags.set(item, shared_among(now.item_tags(item)));
    std::vector<Index> users;
    for (const Index post : now.item_posts(item)) users.push_back(now.post(post).user);
    item_users.set(item, base->item_users.profile({users, std::vector(users.size(), 1.0)}));
  }
  apply_to_histories(revision, now);
  apply_to_tags(revision, now);
  taggings = now;
}

void Profiles::apply_to_histories(const Revision& revision, const LiveTaggings& now) {
  std::set<std::pair<Index, Index>> posts;
  for (const TaggingChange& change : revision.changes)
    posts.emplace(change.cell[kUser], change.cell[kItem]);
  std::map<Index, ListEdit> edits;
  for (const auto& [user, item] : posts) {
    if (const auto old = taggings.find_post(user, item)) edits[user].removed.push_back(*old);
    if (const auto post = now.find_post(user, item)) edits[user].added.push_back(*post);
  }
  histories.edit(std::move(edits), [&](Index a, Index b) {
    return place_in_history(now.post(a)) < place_in_history(now.post(b));
  });
}

void Profiles::apply_to_tags(const Revision& revision, const LiveTaggings& now) {
  struct Touched {
    std::set<Index> users;
    std::set<Index> items;
    std::optional<Index> post;
  };
  std::map<Index, Touched> tags;
  for (const auto& [cell, step, time] : revision.changes) {
    Touched& touched = tags[cell[kTag]];
    touched.users.insert(cell[kUser]);
    touched.items.insert(cell[kItem]);
    if (step > 0) touched.post = now.find_post(cell[kUser], cell[kItem]);
  }
  for (const auto& [tag, touched] : tags) {
    double users = tag_users[tag];
    for (const Index user : touched.users)
      users += std::min(now.user_tags(user).at(tag), 1.0) -
               std::min(taggings.user_tags(user).at(tag), 1.0);
    tag_users.set(tag, users);
    double shared = std::round(tag_conformity[tag] * taggings.tag_count(tag));
    for (const Index item : touched.items)
      shared +=
          shared_uses(now.item_tags(item).at(tag)) - shared_uses(taggings.item_tags(item).at(tag));
    tag_conformity.set(tag, shared / std::max(now.tag_count(tag), 1.0));

    // One post stands for all that a new tag has.
    if (taggings.tag_count(tag) > 0 || !touched.post) continue;
    const auto [related, weights] = item_tags[now.post(*touched.post).item];
    tag_tags.set(tag, {{related.begin(), related.end()}, {weights.begin(), weights.end()}});
    BestOf best(kProfileLength);
    if (const auto given = now.post_tags(touched.post).indices; given.size() <= kMostTagsToPair) {
      for (const Index companion : given) best.offer({companion, 1});
    }
    companions.set(tag, row_from(std::move(best), Scaling::none));
  }
}

}  // namespace cubesvd
