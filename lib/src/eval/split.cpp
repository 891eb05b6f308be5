#include "cubesvd/eval/split.hpp"

#include <algorithm>
#include <numeric>

#include "cubesvd/base/error.hpp"
#include "cubesvd/base/random.hpp"
#include "cubesvd/data/filters.hpp"
#include "data/matching.hpp"

namespace cubesvd {
namespace {

const SparseTensor& taggings_of(const Dataset& data) {
  if (data.sparse().order() != 3)
    throw InvalidArgument("taggings have three modes: a user, an item and a tag");
  return data.sparse();
}

class Splitter {
 public:
  Splitter(const Dataset& data, std::uint64_t seed)
      : x_(data.sparse()), times_(data.times()), seed_(seed) {}

  [[nodiscard]] std::vector<bool> random_tenth() const {
    return last_tenth([&](Count entry) { return Random(seed_, entry).next(); });
  }

  // Among equal times, the taggings of a post stay together.
  [[nodiscard]] std::vector<bool> newest_tenth() const {
    if (times_.empty())
      throw DataError("a temporal split needs times; name their column with `time`");
    return last_tenth(
        [&](Count entry) { return std::pair(lateness(entry), Random(seed_, entry).next()); });
  }

  [[nodiscard]] std::vector<bool> last_posts() const {
    const auto users = x_.coordinates(kUser);
    const auto items = x_.coordinates(kItem);
    std::vector<bool> is_test(x_.size(), false);
    for (Count begin = 0, end = 0; begin < x_.size(); begin = end) {
      Count latest = begin;
      for (; end < x_.size() && users[end] == users[begin]; ++end) {
        if (lateness(end) > lateness(latest)) latest = end;
      }
      if (items[begin] == items[end - 1]) continue;
      for (Count entry = begin; entry < end; ++entry)
        is_test[entry] = items[entry] == items[latest];
    }
    return is_test;
  }

 private:
  [[nodiscard]] std::pair<double, std::uint64_t> lateness(Count entry) const {
    const Count post = Count{x_.coordinates(kUser)[entry]} << 32U | x_.coordinates(kItem)[entry];
    return {times_.empty() ? 0 : times_[entry], Random(~seed_, post).next()};
  }

  template <class Key>
  [[nodiscard]] std::vector<bool> last_tenth(const Key& key) const {
    std::vector<Count> order(x_.size());
    std::iota(order.begin(), order.end(), Count{0});
    const auto first_test = order.end() - static_cast<std::ptrdiff_t>((x_.size() + 5) / 10);
    std::ranges::nth_element(order, first_test, {}, key);
    std::vector<bool> is_test(x_.size(), false);
    std::for_each(first_test, order.end(), [&](Count entry) { is_test[entry] = true; });
    return is_test;
  }

  const SparseTensor& x_;
  std::span<const double> times_;
  std::uint64_t seed_;
};

}  // namespace

Split split(const Dataset& data, SplitKind kind, std::uint64_t seed, const Context& context) {
  if (kind == SplitKind::last_post) taggings_of(data);
  const Splitter splitter(data, seed);
  std::vector<bool> chosen = kind == SplitKind::random     ? splitter.random_tenth()
                             : kind == SplitKind::temporal ? splitter.newest_tenth()
                                                           : splitter.last_posts();
  if (std::ranges::count(chosen, true) == 0) {
    throw DataError(kind == SplitKind::last_post ? "no user has two posts, so none can be held out"
                                                 : "there are too few entries to hold out a tenth");
  }
  Dataset test = select_entries(data, chosen, context);
  chosen.flip();
  return {select_entries(data, chosen, context), std::move(test)};
}

std::vector<TestPost> test_posts(const Vocabularies& training, const Dataset& test) {
  const Taggings taggings(taggings_of(test), {});
  std::vector<std::vector<std::optional<Index>>> places;
  for (const Mode mode : {kUser, kItem, kTag})
    places.push_back(match_labels(training.at(mode), test.modes()[mode]).value);
  const auto known = [&](Mode mode, Index index) { return places[mode][index]; };

  std::vector<TestPost> posts;
  for (const Post& post : taggings.posts()) {
    const auto tags = taggings.post_tags().indices(posts.size());
    TestPost& asked = posts.emplace_back(
        TestPost{{known(kUser, post.user), known(kItem, post.item)}, {}, tags.size()});
    for (const Index tag : tags) {
      if (const auto index = known(kTag, tag)) asked.known_tags.push_back(*index);
    }
    // A tag may be there twice, by its id and by its name.
    std::ranges::sort(asked.known_tags);
    const auto repeats = std::ranges::unique(asked.known_tags);
    asked.tag_count -= repeats.size();
    asked.known_tags.erase(repeats.begin(), repeats.end());
  }
  return posts;
}

}  // namespace cubesvd
