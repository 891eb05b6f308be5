#include "cubesvd/data/filters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/roles.hpp"
#include "tensor/entry_order.hpp"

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

// Removes the labels that are in too few posts, and then those that this leaves so. Each entry is
// visited once for each of its labels, however long the chain of removals is.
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
        if (labels_[role].posts[label] < level_) doomed_.emplace_back(role, label);
      }
    }
    for (; !doomed_.empty(); context.check_stop()) {
      const auto [role, label] = doomed_.back();
      doomed_.pop_back();
      const Labels& labels = labels_[role];
      for (const Count entry : std::ranges::equal_range(
               labels.entries, label, {}, [&](Count i) { return labels.of_entry[i]; }))
        remove(entry);
    }
    return std::move(keep_);
  }

 private:
  struct Labels {
    std::span<const Index> of_entry;
    /// Sorted by their label.
    Buffer<Count> entries;
    std::vector<Count> posts;
  };

  void remove(Count entry) {
    if (!keep_[entry]) return;
    keep_[entry] = false;
    const bool ends_post = --post_sizes_[post_of_[entry]] == 0;
    for (const Mode role : {kUser, kItem, kTag}) {
      const Index label = labels_[role].of_entry[entry];
      if ((role == kTag || ends_post) && labels_[role].posts[label]-- == level_)
        doomed_.emplace_back(role, label);
    }
  }

  Count level_;
  std::array<Labels, 3> labels_;
  std::vector<Count> post_of_;
  std::vector<Count> post_sizes_;
  std::vector<bool> keep_;
  std::vector<std::pair<Mode, Index>> doomed_;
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
  const ThreadScope threads(context);
  const std::array modes = tagging_order(names_of(data.modes()));
  context.require_memory(3 * sorting_memory(3, data.sparse().size()), "finding the core");
  return select_or_fail(data, CorePeeler(data.sparse(), modes, level).peel(context),
                        fmt::format("`core={}`", level), context);
}

}  // namespace cubesvd
