#include "model/live/writes.hpp"

#include "cubesvd/data/dataset_builder.hpp"
#include "model/tagging_filters.hpp"

namespace cubesvd {

// Consecutive additions are applied as one revision, so that each row is copied only once.
void replay(const Writes& writes, Reviser& reviser) {
  std::vector<Addition> run;
  for (const auto& write : writes) {
    run.insert(run.end(), write->added.begin(), write->added.end());
    if (write->removed.empty()) continue;
    reviser.add(run);
    run.clear();
    for (const TaggingFilter& filter : write->removed) reviser.remove(filter);
  }
  reviser.add(run);
}

std::vector<TaggingFilter> removals_in(const Writes& writes) {
  std::vector<TaggingFilter> filters;
  for (const auto& write : writes) std::ranges::copy(write->removed, std::back_inserter(filters));
  return filters;
}

void update_additions(const Writes& writes, const Vocabularies& modes, std::vector<Addition>& all) {
  FilterSet removed(modes);
  const auto is_removed = [&](const Addition& one) {
    return removed.covers(one.ids[kUser], one.ids[kItem], one.ids[kTag]);
  };
  std::vector<Addition> more;
  // Going backwards, `removed` holds exactly the removals that an addition does not outlast.
  for (Count left = writes.size(); left > 0; --left) {
    const PendingWrite& write = *writes[left - 1];
    for (const TaggingFilter& filter : write.removed) removed.add(filter);
    std::ranges::copy_if(write.added, std::back_inserter(more), std::not_fn(is_removed));
  }
  std::erase_if(all, is_removed);
  std::ranges::move(more, std::back_inserter(all));
  // Sorts by ids, and equal ids by descending time with dated ones first. `unique` keeps the first.
  std::ranges::sort(all, [](const Addition& a, const Addition& b) {
    return std::tie(a.ids, b.time, b.is_dated) < std::tie(b.ids, a.time, a.is_dated);
  });
  all.erase(std::ranges::unique(all, {}, &Addition::ids).begin(), all.end());
}

Model with_additions(const Model& trained, std::span<const Addition> additions,
                     const Context& context) {
  std::ignore = taggings_of(trained);  // Throws unless the model holds taggings.
  if (additions.empty()) {
    // The indexes go to the copy alone, and are freed with it.
    Model indexed = trained;
    indexed.engine = indexed.engine.value().without_indexes();
    indexed.engine->prepare(context);
    return indexed;
  }
  std::vector<ModeSpec> specs;
  for (const Vocabulary& mode : trained.modes) specs.push_back(mode.spec());
  DatasetBuilder builder(specs, Repeats::count_once, context);
  for (const auto& [ids, time, is_dated, names] : additions)
    builder.add(std::array<std::string_view, 3>{ids[kUser], ids[kItem], ids[kTag]}, 1, time);
  Dataset more = std::move(builder).build().value;
  // Giving a mode a list of display names, even empty ones, keeps `fold_in` from reading its ids as
  // display names.
  for (const Mode mode : {kUser, kItem, kTag}) {
    const auto has_name = [mode](const Addition& one) {
      return !one.names.empty() && !one.names[mode].empty();
    };
    if (trained.modes[mode].details().names.empty() && std::ranges::none_of(additions, has_name))
      continue;
    LabelDetails details{.names = std::vector<std::string>(more.modes()[mode].size())};
    for (const Addition& one : additions) {
      if (has_name(one))
        details.names[more.modes()[mode].find_label(one.ids[mode]).value()] = one.names[mode];
    }
    more = std::move(more).with_details(mode, std::move(details));
  }
  return fold_in(trained, more, context).value;
}

}  // namespace cubesvd
