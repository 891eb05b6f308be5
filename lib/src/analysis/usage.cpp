#include "cubesvd/analysis/usage.hpp"

#include <utility>

#include "tensor/entry_order.hpp"

namespace cubesvd {

std::vector<Usage> usage_of(const SparseTensor& x, std::optional<Mode> users,
                            const Context& context) {
  const ThreadScope threads(context);
  // The entries are in the order of mode 0 already.
  const Buffer<Count> by_user =
      users.value_or(0) == 0 ? Buffer<Count>{} : sort_entries(x.entries(), x.shape(), {&*users, 1});
  const auto entry_at = [order = std::span(by_user)](Count i) {
    return order.empty() ? i : order[i];
  };
  const auto user_ids = users ? x.coordinates(*users) : std::span<const Index>{};
  // Moves a thread's boundary forward to the next user, so that no user is counted twice.
  const auto user_boundary = [&](Count i) {
    while (users && i > 0 && i < x.size() && user_ids[entry_at(i)] == user_ids[entry_at(i - 1)])
      ++i;
    return i;
  };
  std::vector<Usage> usage(x.order());
  for (Mode mode = 0; mode < x.order(); ++mode) {
    struct Tally {
      Count entries = 0;
      Index user_counts = 0;
      Index last_user = ~Index{0};
    };
    const Index size = x.shape()[mode];
    const bool counts_users = users && users != mode;
    std::vector<std::vector<Tally>> tallies(
        part_count(x.size(), std::max<Count>(kUsualGrain, size / 2)));
    for_each_part(tallies.size(), [&, labels = x.coordinates(mode)](Count part) {
      tallies[part].resize(size);
      const Range range = piece(x.size(), part, tallies.size());
      for (Count i = user_boundary(range.begin), end = user_boundary(range.end); i < end; ++i) {
        Tally& tally = tallies[part][labels[entry_at(i)]];
        ++tally.entries;
        if (counts_users) {
          // The entries are sorted by user, so a change of user is a new user of this label.
          const Index user = user_ids[entry_at(i)];
          tally.user_counts += static_cast<Index>(tally.last_user != user);
          tally.last_user = user;
        }
      }
    });
    usage[mode] = {std::vector(size, 0.0), std::vector(size, 0.0)};
    Usage& own = usage[mode];
    parallel_for(
        size,
        [&](Count label) {
          for (const auto& part : tallies) {
            own.entries[label] += static_cast<double>(part[label].entries);
            own.user_counts[label] += part[label].user_counts;
          }
          if (!counts_users) own.user_counts[label] = own.entries[label];
        },
        kUsualGrain / tallies.size());
  }
  return usage;
}

}  // namespace cubesvd
