#include "cubesvd/data/filters.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/roles.hpp"

namespace cubesvd {
namespace {

// Drops the labels that `indices` do not use, and renumbers them.
Vocabulary compact(const Vocabulary& labels, std::span<Index> indices) {
  std::vector<Index> place(labels.size(), 0);
  for (const Index index : indices) place[index] = 1;
  std::vector<Index> used;
  for (Index i = 0; i < labels.size(); ++i) {
    if (place[i] == 0) continue;
    place[i] = static_cast<Index>(used.size());
    used.push_back(i);
  }
  for (Index& index : indices) index = place[index];
  return labels.subset(used);
}

Dataset select_or_fail(const Dataset& data, const std::vector<bool>& keep,
                       const std::string& filter, const Context& context) {
  if (std::ranges::count(keep, true) == 0) throw DataError("no entry is left after " + filter);
  return select_entries(data, keep, context);
}

// Numbers the (user, item) pair of each entry.
std::vector<Count> post_numbers(std::span<const Index> users, std::span<const Index> items) {
  std::vector<Count> order(users.size());
  std::iota(order.begin(), order.end(), Count{0});
  const auto pair_of = [&](Count entry) { return std::pair(users[entry], items[entry]); };
  std::ranges::stable_sort(order, {}, pair_of);
  std::vector<Count> posts(order.size(), 0);
  for (Count i = 1; i < order.size(); ++i) {
    posts[order[i]] = posts[order[i - 1]] + (pair_of(order[i]) == pair_of(order[i - 1]) ? 0 : 1);
  }
  return posts;
}

}  // namespace

Dataset as_sparse(Dataset data, const Context& context) {
  const auto* dense = std::get_if<DenseTensor>(&data.tensor());
  if (dense == nullptr) return data;
  return Dataset(data.modes(), to_sparse(*dense, context)).with_schema(data.schema());
}

Dataset select_entries(const Dataset& data, const std::vector<bool>& keep, const Context& context) {
  const SparseTensor& x = data.sparse();
  if (keep.size() != x.size()) throw InvalidArgument("a selection needs a flag for each entry");
  Entries entries = select_entries(x, keep);
  if (entries.size() == 0) throw DataError("no entry is left");
  Vocabularies modes;
  for (Mode mode = 0; mode < x.order(); ++mode)
    modes.push_back(compact(data.modes()[mode], entries.coordinates[mode]));
  SparseTensor kept(shape_of(modes), std::move(entries), context);
  Dataset result = Dataset(std::move(modes), std::move(kept), select_items(data.times(), keep))
                       .with_schema(data.schema());
  return data.is_partial() ? std::move(result).as_partial() : std::move(result);
}

Dataset keep_top(const Dataset& data, Count count, const Context& context) {
  const SparseTensor& x = data.sparse();
  std::vector<bool> keep(x.size(), true);
  for (Mode mode = 0; mode < x.order(); ++mode) {
    std::vector<Count> uses(x.shape()[mode], 0);
    for (const Index index : x.coordinates(mode)) ++uses[index];
    std::vector<Index> order(uses.size());
    std::iota(order.begin(), order.end(), Index{0});
    std::ranges::stable_sort(order, std::greater{}, [&](Index index) { return uses[index]; });
    for (Count place = count; place < order.size(); ++place) uses[order[place]] = 0;
    for (Count entry = 0; entry < x.size(); ++entry) {
      if (uses[x.coordinates(mode)[entry]] == 0) keep[entry] = false;
    }
  }
  return select_or_fail(data, keep, fmt::format("`top={}`", count), context);
}

Dataset post_core(const Dataset& data, Count level, const Context& context) {
  const SparseTensor& x = data.sparse();
  const std::array modes = tagging_order(names_of(data.modes()));
  const std::vector<Count> post_of =
      post_numbers(x.coordinates(modes[kUser]), x.coordinates(modes[kItem]));
  std::vector<bool> keep(x.size(), true);
  for (bool has_changed = true; has_changed; context.check_stop()) {
    has_changed = false;
    for (const Mode role : {kUser, kItem, kTag}) {
      const auto indices = x.coordinates(modes[role]);
      std::vector<Count> posts(x.shape()[modes[role]], 0);
      std::vector<bool> is_counted(x.size(), false);
      for (Count entry = 0; entry < x.size(); ++entry) {
        // Each tagging of a tag is in another post.
        if (!keep[entry] || (role != kTag && is_counted[post_of[entry]])) continue;
        is_counted[post_of[entry]] = true;
        ++posts[indices[entry]];
      }
      for (Count entry = 0; entry < x.size(); ++entry) {
        if (!keep[entry] || posts[indices[entry]] >= level) continue;
        keep[entry] = false;
        has_changed = true;
      }
    }
  }
  return select_or_fail(data, keep, fmt::format("`core={}`", level), context);
}

}  // namespace cubesvd
