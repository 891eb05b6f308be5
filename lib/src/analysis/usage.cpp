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
  std::vector<Usage> usage(x.order());
  parallel_for(
      x.order(),
      [&](Mode mode) {
        auto& [entries, witnesses] = usage[mode];
        entries = witnesses = std::vector(x.shape()[mode], 0.0);
        std::vector<Count> last_witness(entries.size(), ~Count{0});
        for (Count i = 0; i < x.size(); ++i) {
          const Count entry = by_user.empty() ? i : by_user[i];
          const Index label = x.coordinates(mode)[entry];
          const Count witness = users && users != mode ? x.coordinates(*users)[entry] : entry;
          ++entries[label];
          if (std::exchange(last_witness[label], witness) != witness) ++witnesses[label];
        }
      },
      1);
  return usage;
}

}  // namespace cubesvd
