#include "recommend/auto/profiles.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "analysis/best_of.hpp"
#include "base/parallel.hpp"
#include "cubesvd/base/random.hpp"
#include "recommend/sparse_row.hpp"

namespace cubesvd {
namespace {

constexpr Count kProfileLength = 48;

// Sums the entries of one row at a time, and keeps the largest of each.
class RowBuilder {
 public:
  explicit RowBuilder(Count columns) : sums_(columns, 0.0) {}

  void add(Index column, double value) {
    if (sums_[column] == 0) touched_.push_back(column);
    sums_[column] += value;
  }

  Ranking take_largest() {
    BestOf best(kProfileLength);
    for (const Index column : touched_) best.offer({column, std::exchange(sums_[column], 0)});
    touched_.clear();
    Ranking row = std::move(best).ranking();
    std::ranges::sort(row, {}, &Scored::index);
    return row;
  }

 private:
  std::vector<double> sums_;
  std::vector<Index> touched_;
};

enum class Scaling { none, unit_length };

// A general sparse product would hold tens of millions of entries before they could be cut.
// `fill` must add only positive values.
CsrMatrix cut_rows(Count rows, Count columns, Scaling scaling,
                   const std::function<void(Index, RowBuilder&)>& fill) {
  std::vector<Ranking> kept(rows);
  const Count parts = part_count(rows, 256);
  for_each_part(parts, [&](Count part) {
    RowBuilder builder(columns);
    for (Count row = part; row < rows; row += parts) {
      fill(static_cast<Index>(row), builder);
      kept[row] = builder.take_largest();
    }
  });
  Buffer<Count> offsets{0};
  Buffer<Index> indices;
  Buffer<double> values;
  for (const Ranking& row : kept) {
    double squares = 0;
    for (const Scored& entry : row) squares += entry.score * entry.score;
    const double length = scaling == Scaling::unit_length ? std::sqrt(squares) : 1;
    for (const auto [column, value] : row) {
      indices.push_back(column);
      values.push_back(value / length);
    }
    offsets.push_back(indices.size());
  }
  return {columns, std::move(offsets), std::move(indices), std::move(values)};
}

std::vector<double> column_entries(const CsrMatrix& matrix) {
  std::vector entries(matrix.columns(), 0.0);
  for (const Index column : matrix.indices()) ++entries[column];
  return entries;
}

// A column that most rows have tells little about any of them.
CsrMatrix tf_idf(const CsrMatrix& counts) {
  std::vector<double> weights = column_entries(counts);
  for (double& weight : weights)
    weight = std::log1p(static_cast<double>(counts.rows()) / (weight + 20));
  return cut_rows(
      counts.rows(), counts.columns(), Scaling::unit_length, [&](Index row, RowBuilder& builder) {
        for (Count k = 0; const Index column : counts.indices(row))
          builder.add(column, std::pow(counts.values(row)[k++], 0.75) * weights[column]);
      });
}

// Row r is the mean of the rows of `right` that row r of `left` names.
CsrMatrix mean_rows(const CsrMatrix& left, const CsrMatrix& right, Scaling scaling) {
  return cut_rows(left.rows(), right.columns(), scaling, [&](Index row, RowBuilder& builder) {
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
  });
}

}  // namespace

Profiles::Profiles(const Taggings& training)
    : taggings(training),
      user_tags(tf_idf(training.user_tags())),
      item_tags(tf_idf(training.item_tags())),
      tag_tags(mean_rows(transpose(training.item_tags()), item_tags, Scaling::unit_length)),
      item_users(tf_idf(multiply(training.item_posts(), transpose(training.user_posts())))),
      companions(mean_rows(transpose(training.post_tags()), training.post_tags(), Scaling::none)),
      tag_users(column_entries(training.user_tags())),
      tag_conformity(tag_users.size(), 0.0),
      histories(training.user_posts().indices().begin(), training.user_posts().indices().end()) {
  const CsrMatrix& counts = training.item_tags();
  for (Count k = 0; k < counts.entries(); ++k) {
    const Index tag = counts.indices()[k];
    if (counts.values()[k] > 1)
      tag_conformity[tag] += counts.values()[k] / training.tag_counts()[tag];
  }
  std::ranges::sort(histories, {}, [&](Index number) {
    const Post& post = training.posts()[number];
    return std::tuple(post.user, -post.time, Random(post.item).next());
  });
}

}  // namespace cubesvd
