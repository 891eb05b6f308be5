#include "cubesvd/data/filters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/roles.hpp"
#include "cubesvd/data/value_scale.hpp"
#include "tensor/entry_order.hpp"

namespace cubesvd {
namespace {

// The labels that the rows use, and the new index of each once the unused labels are dropped.
struct UsedLabels {
  UsedLabels(const Vocabularies& all, const Entries& rows) {
    if (rows.size() == 0) throw DataError("no entry is left");
    for (Mode mode = 0; mode < all.size(); ++mode) {
      std::vector<bool> is_used(all[mode].size(), false);
      for (const Index label : rows.coordinates[mode]) is_used[label] = true;
      std::vector<Index>& moves_to = new_index.emplace_back(is_used.size());
      std::vector<Index> used;
      for (Index label = 0; label < is_used.size(); ++label) {
        moves_to[label] = static_cast<Index>(used.size());
        if (is_used[label]) used.push_back(label);
      }
      modes.push_back(all[mode].subset(used));
    }
  }

  Vocabularies modes;
  std::vector<std::vector<Index>> new_index;
};

// Gives a subset of the data the schema of the whole, and marks it as partial if the whole is.
Dataset read_like(const Dataset& whole, Dataset part) {
  part = std::move(part).with_schema(whole.schema());
  return whole.is_partial() ? std::move(part).as_partial() : std::move(part);
}

// Events are in the user's units, so cells that are merged anew must be weighted again.
Dataset rescaled(Dataset data) {
  const ValueScale scale(data.schema().weight, data.modes());
  if (scale.is_identity()) return data;
  Buffer<double> values(data.values().size());
  Shape cell(data.modes().size());
  for (Count entry = 0; entry < values.size(); ++entry) {
    data.sparse().entries().read_cell(entry, cell);
    values[entry] = scale.standardize(cell, scale.weigh(cell, data.values()[entry]));
  }
  return data.with_values(std::move(values));
}

Dataset select_or_fail(const Dataset& data, const std::vector<bool>& keep,
                       const std::string& filter, const Context& context) {
  if (std::ranges::count(keep, true) == 0) throw DataError("no entry is left after " + filter);
  return select_entries(data, keep, context);
}

// Finds the p-core by peeling: removes the labels that are in too few posts, then the labels that
// fall below the level as a result, and so on. Each entry is visited once for each of its labels,
// however long the chain of removals is.
class CorePeeler {
 public:
  CorePeeler(const SparseTensor& x, const std::array<Mode, 3>& modes, Count level)
      : level_(level), post_of_(x.size()), keep_(x.size(), true) {
    const Runs posts = sort_into_runs(x.entries(), x.shape(), std::span(modes).first(2), 2);
    for (const Mode role : {kUser, kItem, kTag}) {
      Labels& labels = labels_[role];
      labels.of_entry = x.coordinates(modes[role]);
      labels.entries = sort_entries(x.entries(), x.shape(), std::span(modes).subspan(role, 1));
      labels.posts.assign(x.shape()[modes[role]], 0);
    }
    for (Count post = 0; post < posts.size(); ++post) {
      post_sizes_.push_back(posts.length(post));
      for (const Mode role : {kUser, kItem})
        ++labels_[role].posts[labels_[role].of_entry[posts[post][0]]];
      for (const Count entry : posts[post]) {
        post_of_[entry] = post;
        ++labels_[kTag].posts[labels_[kTag].of_entry[entry]];
      }
    }
  }

  std::vector<bool> peel(const Context& context) && {
    for (const Mode role : {kUser, kItem, kTag}) {
      for (Index label = 0; label < labels_[role].posts.size(); ++label) {
        if (labels_[role].posts[label] < level_) to_remove_.emplace_back(role, label);
      }
    }
    while (!to_remove_.empty()) {
      const auto [role, label] = to_remove_.back();
      to_remove_.pop_back();
      const Labels& labels = labels_[role];
      for (const Count entry : std::ranges::equal_range(
               labels.entries, label, {}, [&](Count i) { return labels.of_entry[i]; }))
        remove(entry);
      context.check_stop();
    }
    return std::move(keep_);
  }

 private:
  struct Labels {
    std::span<const Index> of_entry;
    /// Sorted by their label.
    Buffer<Count> entries;
    /// For each label, the number of remaining posts that have it.
    std::vector<Count> posts;
  };

  void remove(Count entry) {
    if (!keep_[entry]) return;
    keep_[entry] = false;
    Count& post_size = post_sizes_[post_of_[entry]];
    --post_size;
    const bool ends_post = post_size == 0;
    for (const Mode role : {kUser, kItem, kTag}) {
      // A tag loses a post with each entry. A user or an item loses it with the post's last entry.
      if (role != kTag && !ends_post) continue;
      const Index label = labels_[role].of_entry[entry];
      Count& posts = labels_[role].posts[label];
      // A label is queued only once, at the moment when it falls below the level.
      if (posts == level_) to_remove_.emplace_back(role, label);
      --posts;
    }
  }

  Count level_;
  std::array<Labels, 3> labels_;
  std::vector<Count> post_of_;
  std::vector<Count> post_sizes_;
  std::vector<bool> keep_;
  std::vector<std::pair<Mode, Index>> to_remove_;
};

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
  UsedLabels used(data.modes(), entries);
  const Shape shape = shape_of(used.modes);
  for (Mode mode = 0; mode < x.order(); ++mode) {
    for (Index& label : entries.coordinates[mode]) label = used.new_index[mode][label];
  }
  Dataset part(std::move(used.modes), SparseTensor(shape, std::move(entries), context),
               select_items(data.times(), keep));
  if (data.events())
    part = std::move(part).with_events(
        data.events()->select_cells(keep).renumbered(shape, used.new_index));
  return read_like(data, std::move(part));
}

Dataset select_events(const Dataset& data, const std::vector<bool>& keep, const Context& context) {
  if (!data.events()) return select_entries(data, keep, context);
  if (keep.size() != data.events()->size())
    throw InvalidArgument("a selection needs a flag for each event");
  EventTable events = data.events()->select(keep);
  UsedLabels used(data.modes(), events.rows());
  events = std::move(events).renumbered(shape_of(used.modes), used.new_index);
  Dataset part(std::move(used.modes), std::move(events), data.schema().repeats, context);
  return rescaled(read_like(data, std::move(part)));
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
  const ThreadScope threads(context);
  const std::array modes = tagging_order(names_of(data.modes()));
  context.require_memory(3 * sorting_memory(3, data.sparse().size()), "finding the core");
  return select_or_fail(data, CorePeeler(data.sparse(), modes, level).peel(context),
                        fmt::format("`core={}`", level), context);
}

}  // namespace cubesvd
