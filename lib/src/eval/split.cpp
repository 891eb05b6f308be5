#include "cubesvd/eval/split.hpp"

#include <algorithm>
#include <numeric>

#include "cubesvd/base/error.hpp"
#include "cubesvd/base/random.hpp"
#include "cubesvd/data/filters.hpp"
#include "decomp/completion/hold_out.hpp"
#include "rank/table_rows.hpp"

namespace cubesvd {
namespace {

// Each public function returns one flag per event, which is true if the event is held out.
class Splitter {
 public:
  Splitter(const EventTable& events, const SplitOptions& options)
      : events_(events), labels_(events.rows().coordinates), options_(options) {}

  [[nodiscard]] std::vector<bool> at_random() const {
    constexpr double kHeldOutShare = 0.1;
    if (options_.together)
      return hold_out_groups(events_.rows(), options_.together, kHeldOutShare, options_.seed);
    return last_tenth_by([&](Count event) { return Random(options_.seed, event).next(); });
  }

  [[nodiscard]] std::vector<bool> by_time() const {
    if (events_.times().empty())
      throw DataError("a temporal split needs times; name their column with `time`");
    if (!options_.cut) {
      return last_tenth_by([&](Count event) {
        return std::pair(post_order(event), Random(options_.seed, event).next());
      });
    }
    std::vector<bool> is_held_out;
    for (const double time : events_.times()) is_held_out.push_back(time >= *options_.cut);
    return is_held_out;
  }

  [[nodiscard]] std::vector<bool> last_posts() const {
    if (labels_.size() != 3)
      throw InvalidArgument("`split=last-post` needs a user, an item and a tag; use `split=last`");
    return last_of_each_user(
        kUser, [&](Count event) { return post_order(event); },
        [&](Count event, Count other) { return labels_[kItem][event] == labels_[kItem][other]; });
  }

  [[nodiscard]] std::vector<bool> last_baskets() const {
    const auto order_of = [&](Count event) { return basket_order(event); };
    return last_of_each_user(options_.users, order_of, [&](Count event, Count other) {
      return order_of(event) == order_of(other);
    });
  }

 private:
  /// A time, and a random number to order equal times.
  using Order = std::pair<double, std::uint64_t>;

  // Among equal times, the rows of a post stay side by side.
  [[nodiscard]] Order post_order(Count event) const {
    const Count post = Count{labels_[kUser][event]} << 32U | labels_[kItem][event];
    return {events_.times().empty() ? 0 : events_.times()[event],
            Random(~options_.seed, post).next()};
  }

  // A basket is a user's rows of one time. Without times, it is the rows that differ only in the
  // mode `together`.
  [[nodiscard]] Order basket_order(Count event) const {
    if (!events_.times().empty()) return {events_.times()[event], 0};
    std::vector<Index> group(labels_.size());
    events_.rows().read_cell(event, group);
    if (options_.together) group[*options_.together] = 0;
    return {0, cell_hash(options_.seed, group)};
  }

  template <class Key>
  [[nodiscard]] std::vector<bool> last_tenth_by(const Key& key) const {
    std::vector<Count> order(events_.size());
    std::iota(order.begin(), order.end(), Count{0});
    const Count tenth = (order.size() + 5) / 10;  // Rounded to the nearest.
    const auto first_held_out = order.end() - static_cast<std::ptrdiff_t>(tenth);
    std::ranges::nth_element(order, first_held_out, {}, key);
    std::vector<bool> is_held_out(order.size(), false);
    std::for_each(first_held_out, order.end(), [&](Count event) { is_held_out[event] = true; });
    return is_held_out;
  }

  // Holds out the events that belong with each user's latest event, unless the user has no others.
  template <class OrderOf, class BelongTogether>
  [[nodiscard]] std::vector<bool> last_of_each_user(Mode users, const OrderOf& order_of,
                                                    const BelongTogether& belong_together) const {
    const Buffer<Index>& user_of = labels_.at(users);
    std::vector<std::optional<Count>> latest(events_.shape()[users]);
    for (Count event = 0; event < events_.size(); ++event) {
      std::optional<Count>& own = latest[user_of[event]];
      if (!own || order_of(event) > order_of(*own)) own = event;
    }
    std::vector<bool> is_held_out(events_.size());
    std::vector<bool> has_earlier(latest.size(), false);
    for (Count event = 0; event < events_.size(); ++event) {
      is_held_out[event] = belong_together(event, latest[user_of[event]].value());
      if (!is_held_out[event]) has_earlier[user_of[event]] = true;
    }
    for (Count event = 0; event < events_.size(); ++event) {
      if (!has_earlier[user_of[event]]) is_held_out[event] = false;
    }
    return is_held_out;
  }

  const EventTable& events_;
  const std::vector<Buffer<Index>>& labels_;
  const SplitOptions& options_;
};

std::vector<bool> held_out_events(const EventTable& events, const SplitOptions& options) {
  const Splitter splitter(events, options);
  if (options.kind == SplitKind::random) return splitter.at_random();
  if (options.kind == SplitKind::temporal) return splitter.by_time();
  return options.kind == SplitKind::last_post ? splitter.last_posts() : splitter.last_baskets();
}

const char* why_nothing_is_held_out(const SplitOptions& options) {
  if (options.kind == SplitKind::last_post) return "no user has two posts, so none can be held out";
  if (options.kind == SplitKind::last)
    return "no user has earlier rows besides the last ones, so none can be held out";
  return options.cut ? "no row is as late as `cut`"
                     : "there are too few entries to hold out a tenth";
}

}  // namespace

Split split(const Dataset& data, const SplitOptions& options, const Context& context) {
  std::vector<bool> is_held_out = held_out_events(*events_of(data, context), options);
  if (std::ranges::count(is_held_out, true) == 0) throw DataError(why_nothing_is_held_out(options));
  if (std::ranges::count(is_held_out, false) == 0)
    throw DataError(options.cut ? "no row is before `cut`"
                                : "there are so few rows that the split leaves none to train on");
  Dataset test = select_events(data, is_held_out, context);
  is_held_out.flip();
  return {select_events(data, is_held_out, context), std::move(test)};
}

}  // namespace cubesvd
