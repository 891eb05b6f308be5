#include "cubesvd/analysis/owners.hpp"

#include <algorithm>
#include <numeric>

#include "base/parallel.hpp"

namespace cubesvd {
namespace {

// Records `user` in a label's slots. If they all hold other users, marks the label as `kMany`.
void add_owner(std::span<Index> owners, Index user) {
  for (Index& slot : owners) {
    if (slot == Owners::kFree) slot = user;
    if (slot == user || slot == Owners::kMany) return;
  }
  std::ranges::fill(owners, Owners::kFree);
  owners[0] = Owners::kMany;
}

}  // namespace

void Owners::add(const SparseTensor& x, const Context& context) {
  const ThreadScope threads(context);
  places.resize(x.order());
  const std::span<const Index> user_ids = x.coordinates(users);
  for_each_part(x.order() - 1, [&](Count other) {
    const Mode mode = other < users ? other : other + 1;
    places[mode].resize(x.shape()[mode] * kMostUsers, kFree);
    const std::span<Index> all = places[mode];
    const std::span<const Index> labels = x.coordinates(mode);
    for (Count entry = 0; entry < labels.size(); ++entry)
      add_owner(all.subspan(labels[entry] * kMostUsers, kMostUsers), user_ids[entry]);
  });
}

void Owners::mark_orphans(std::vector<std::vector<bool>>& staying) const {
  const auto keeps_label = [&](Index user) {
    return user == kMany || (user != kFree && staying[users][user]);
  };
  for (Mode mode = 0; mode < places.size(); ++mode) {
    for (Count label = 0; label < places[mode].size() / kMostUsers; ++label) {
      const auto owners = std::span(places[mode]).subspan(label * kMostUsers, kMostUsers);
      if (owners[0] != kFree && std::ranges::none_of(owners, keeps_label))
        staying[mode][label] = false;
    }
  }
}

Owners Owners::subset(const std::vector<std::vector<bool>>& staying) const {
  // A user's new number is the count of staying users before it.
  std::vector<Index> new_numbers(staying[users].size());
  std::exclusive_scan(staying[users].begin(), staying[users].end(), new_numbers.begin(), Index{0});
  Owners result{users, std::vector<std::vector<Index>>(places.size())};
  for (Mode mode = 0; mode < places.size(); ++mode) {
    std::vector<Index>& kept = result.places[mode];
    for (Count label = 0; label < places[mode].size() / kMostUsers; ++label) {
      if (!staying[mode][label]) continue;
      const Count end = kept.size() + kMostUsers;
      for (const Index user : std::span(places[mode]).subspan(label * kMostUsers, kMostUsers)) {
        if (user == kMany) kept.push_back(kMany);
        if (user < kMany && staying[users][user]) kept.push_back(new_numbers[user]);
      }
      kept.resize(end, kFree);
    }
  }
  return result;
}

}  // namespace cubesvd
