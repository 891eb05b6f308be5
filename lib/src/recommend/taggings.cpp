#include "cubesvd/recommend/taggings.hpp"

#include <algorithm>
#include <numeric>

#include "base/parallel.hpp"
#include "cubesvd/base/checked.hpp"
#include "recommend/live/live_taggings.hpp"

namespace cubesvd {
namespace {

std::vector<bool> nonzero_entries(const SparseTensor& x) {
  std::vector<bool> keep(x.size());
  std::transform(x.values().begin(), x.values().end(), keep.begin(),
                 [](double value) { return value != 0; });
  return keep;
}

SparseTensor pattern_of(const SparseTensor& x, std::span<const double> times,
                        const Context& context) {
  constexpr Count kDoublesPerTagging = 24;
  if (x.order() != 3) throw InvalidArgument("taggings have three modes: a user, an item and a tag");
  if (!times.empty() && times.size() != x.size())
    throw InvalidArgument("each tagging needs one time");
  context.require_memory(dense_bytes(x.size(), kDoublesPerTagging), "indexing the taggings");
  return SparseTensor(x.shape(), select_entries(x, nonzero_entries(x)), context).pattern();
}

// Row r has the posts whose `owner` is r.
CsrMatrix posts_by(const std::vector<Post>& posts, Index Post::*owner, Index owners) {
  Buffer<Count> offsets(posts.size() + 1);
  std::iota(offsets.begin(), offsets.end(), Count{0});
  Buffer<Index> indices(posts.size());
  std::ranges::transform(posts, indices.begin(), owner);
  return transpose(
      CsrMatrix(owners, std::move(offsets), std::move(indices), Buffer<double>(posts.size(), 1.0)));
}

}  // namespace

Taggings::Taggings(const SparseTensor& x, std::span<const double> times, const Context& context)
    : tensor_(pattern_of(x, times, context)), times_(select_items(times, nonzero_entries(x))) {
  const ThreadScope threads(context);
  index_posts();
  const auto index_side = [&](Count part) {
    CsrMatrix& posts = part == 0 ? user_posts_ : item_posts_;
    posts = part == 0 ? posts_by(posts_, &Post::user, shape()[kUser])
                      : posts_by(posts_, &Post::item, shape()[kItem]);
    (part == 0 ? user_tags_ : item_tags_) = multiply(posts, post_tags_);
  };
  // The two sides run at once only if there are enough taggings to pay for a thread.
  parallel_for(2, index_side, 1 + kUsualGrain / (x.size() + 1));
  index_tags();
}

void Taggings::index_posts() {
  const auto users = tensor_.coordinates(kUser);
  const auto items = tensor_.coordinates(kItem);
  Buffer<Count> starts;
  for (Count i = 0; i < size(); ++i) {
    const double time = times_.empty() ? 0 : times_[i];
    if (i == 0 || users[i] != users[i - 1] || items[i] != items[i - 1]) {
      starts.push_back(i);
      posts_.push_back({users[i], items[i], time});
    }
    posts_.back().time = std::max(posts_.back().time, time);
  }
  starts.push_back(size());
  post_tags_ = CsrMatrix(shape()[kTag], std::move(starts), tensor_.entries().coordinates[kTag],
                         tensor_.entries().values);
}

void Taggings::index_tags() {
  tag_counts_.assign(shape()[kTag], 0);
  for (const Index tag : tensor_.coordinates(kTag)) ++tag_counts_[tag];
  by_popularity_.resize(tag_counts_.size());
  std::iota(by_popularity_.begin(), by_popularity_.end(), Index{0});
  std::ranges::stable_sort(by_popularity_, std::greater{},
                           [&](Index tag) { return tag_counts_[tag]; });
  popularity_rank_.resize(tag_counts_.size());
  for (Index rank = 0; const Index tag : by_popularity_) popularity_rank_[tag] = rank++;
}

std::optional<Index> Taggings::find_post(Index user, Index item) const {
  return LiveTaggings(*this).find_post(user, item);
}

Taggings Taggings::subset(const std::vector<bool>& keep, const Context& context) const {
  return {SparseTensor(shape(), select_entries(tensor_, keep), context),
          select_items(times(), keep), context};
}

}  // namespace cubesvd
