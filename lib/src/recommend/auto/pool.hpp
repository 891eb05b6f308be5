#pragma once

#include <algorithm>
#include <bit>

#include "cubesvd/base/random.hpp"
#include "recommend/auto/candidates.hpp"
#include "recommend/auto/index_map.hpp"
#include "recommend/sparse_row.hpp"

namespace cubesvd {

inline void add(Features& features, Feature feature, double value) {
  features[feature] += static_cast<float>(value);
}

inline void raise(Features& features, Feature feature, double value) {
  features[feature] = std::max(features[feature], static_cast<float>(value));
}

/// The tags that any signal has brought up for one query.
class Pool {
 public:
  Pool() { candidates_.reserve(2048); }

  /// The features of `tag`, which joins if it is new. They move when another tag joins.
  Features& operator[](Index tag) {
    Index& place = places_[tag];
    if (place == 0) {
      candidates_.emplace_back().tag = tag;
      place = static_cast<Index>(candidates_.size());
    }
    return candidates_[place - 1].features;
  }

  /// Null unless `tag` has joined.
  [[nodiscard]] Features* find(Index tag) {
    const Index place = places_.at(tag);
    return place == 0 ? nullptr : &candidates_[place - 1].features;
  }

  [[nodiscard]] std::vector<Candidate>& candidates() { return candidates_; }

  /// Divides a sum over posts by the sum of their weights.
  void divide(Feature feature, double total) {
    for (Candidate& candidate : candidates_)
      candidate.features[feature] /= static_cast<float>(total);
  }

  /// Features of the query, to be added to each candidate's own.
  Features common;

 private:
  /// From 1.
  IndexMap<Index> places_;
  std::vector<Candidate> candidates_;
};

/// One profile, ready to be compared with many.
class Likeness {
 public:
  explicit Likeness(const SparseRow& profile) {
    // A profile is so short that about every third multiplier gives each key a slot of its own.
    for (Random random(0); !try_to_hold(profile);)
      multiplier_ = static_cast<Index>(random.next()) | 1U;
  }
  /// The cosine. Inlined into its large callers, the sum would not stay in a register.
  [[nodiscard, gnu::noinline]] double to(const SparseRow& other) const {
    double sum = 0;
    for (Count k = 0; k < other.size(); ++k) {
      const auto [key, weight] = slots_[place_of(other.indices[k])];
      const Index kept =
          std::bit_cast<Index>(weight) & -static_cast<Index>(key == other.indices[k]);
      sum += std::bit_cast<float>(kept) * other.values[k];
    }
    return sum;
  }

 private:
  static constexpr unsigned kSlotBits = 10;
  struct Slot {
    Index key = ~Index{0};
    float weight = 0;
  };

  [[nodiscard]] Count place_of(Index key) const { return key * multiplier_ >> (32 - kSlotBits); }
  bool try_to_hold(const SparseRow& profile) {
    slots_.fill({});
    for (Count k = 0; k < profile.size(); ++k) {
      const Slot own{profile.indices[k], static_cast<float>(profile.values[k])};
      if (std::exchange(slots_[place_of(own.key)], own).key != Slot{}.key) return false;
    }
    return true;
  }

  Index multiplier_ = 0x9e3779b1U;
  std::array<Slot, Count{1} << kSlotBits> slots_;
};

/// A query, with what its features are computed from.
struct Situation {
  Situation(const Profiles& all_profiles, const Query& asked);

  /// The share of the given tags that are among `tags`.
  [[nodiscard]] double overlap(std::span<const Index> tags) const;

  const Profiles& profiles;
  const LiveTaggings& taggings;
  const Query& query;
  /// Set if the user tagged this item in training.
  std::optional<Index> own_post;
  /// The time of that post, or else of the user's latest. Recency is measured from here.
  std::optional<double> now;
  Likeness user;
  Likeness item;
};

/// Of one of the user's posts: its own tags, and those of its item's profile.
struct PastTags {
  std::span<const Index> own;
  std::span<const Index> of_item;
};

/// Adds what the user's other posts say. It comes last, to see every tag that has joined.
[[nodiscard]] std::vector<PastTags> add_history(const Situation& situation, Pool& pool);

/// Adds how often others gave an item a tag, and the user did not. That is for the few chosen.
void add_offers(std::span<const PastTags> history, std::span<Candidate> chosen);

}  // namespace cubesvd
