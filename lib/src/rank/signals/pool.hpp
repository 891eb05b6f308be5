#pragma once

#include <array>
#include <optional>
#include <span>

#include "rank/memo.hpp"
#include "rank/signals/index_map.hpp"

namespace cubesvd {

/// The candidate answers to one question. Each has a slot: its position, from 0.
class Pool : public Memo {
 public:
  /// A label that is there already keeps its slot.
  void add(Index label) {
    Index& number = numbers_[label];
    if (number != 0) return;
    labels_.push_back(label);
    number = static_cast<Index>(labels_.size());
  }
  void add(std::span<const Index> labels) {
    for (const Index label : labels) add(label);
  }

  [[nodiscard]] Count size() const { return labels_.size(); }
  [[nodiscard]] std::span<const Index> labels() const { return labels_; }
  [[nodiscard]] Index label(Count slot) const { return labels_[slot]; }
  [[nodiscard]] std::optional<Index> slot_of(Index label) const {
    const Index number = number_of(label);
    if (number == 0) return std::nullopt;
    return number - 1;
  }
  /// The slot plus 1, or 0 for a label that is no candidate. A hot loop can use it without a
  /// branch.
  [[nodiscard]] Index number_of(Index label) const { return numbers_.at(label); }

 private:
  IndexMap numbers_;
  std::vector<Index> labels_;
};

/// One feature's value for each slot of a pool. They start at 0, and are kept in single precision,
/// which is what XGBoost learns on.
class FeatureColumn {
 public:
  FeatureColumn() = default;
  explicit FeatureColumn(std::span<float> values) : values_(values) {}

  [[nodiscard]] float operator[](Count slot) const { return values_[slot]; }
  void set(Count slot, double value) const {
    constexpr double kLargest = 1e30;
    values_[slot] = static_cast<float>(std::clamp(value, -kLargest, kLargest));
  }
  void add(Count slot, double value) const { values_[slot] += static_cast<float>(value); }
  void keep_maximum(Count slot, double value) const {
    values_[slot] = std::max(values_[slot], static_cast<float>(value));
  }
  /// For a feature of the question, which is the same for every candidate.
  void set_all(double value) const {
    for (Count slot = 0; slot < values_.size(); ++slot) set(slot, value);
  }
  void divide_all(double divisor) const {
    for (float& value : values_) value /= static_cast<float>(divisor);
  }

 private:
  std::span<float> values_;
};

/// The columns of one FeatureSet, in the order of its names.
class FeatureColumns {
 public:
  FeatureColumns(std::span<float> values, Count slots) : values_(values), slots_(slots) {}

  [[nodiscard]] FeatureColumn operator[](Count feature) const {
    return FeatureColumn(values_.subspan(feature * slots_, slots_));
  }
  /// For structured bindings, as in `const auto [count, share] = columns.first<2>()`.
  template <Count N>
  [[nodiscard]] std::array<FeatureColumn, N> first() const {
    std::array<FeatureColumn, N> columns;
    for (Count feature = 0; feature < N; ++feature) columns[feature] = (*this)[feature];
    return columns;
  }

 private:
  std::span<float> values_;
  Count slots_;
};

}  // namespace cubesvd
