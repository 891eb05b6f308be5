#pragma once

#include "cubesvd/model/live_model.hpp"
#include "model/live/live_labels.hpp"

namespace cubesvd {

/// Turns writes in labels into the next snapshot of a model of taggings.
class Reviser {
 public:
  explicit Reviser(Snapshot snapshot) : snapshot_(std::move(snapshot)) {}

  [[nodiscard]] const Snapshot& snapshot() const { return snapshot_; }

  /// Resolve the labels of a write to ids. Both throw InvalidArgument if the write is malformed.
  [[nodiscard]] Addition by_ids(const Tagging& tagging, const LabelKinds& kinds) const;
  [[nodiscard]] TaggingFilter by_ids(const TaggingFilter& filter, const LabelKinds& kinds) const;
  /// The time of a tagging that the snapshot holds.
  [[nodiscard]] std::optional<double> time_of(const std::array<std::string, 3>& ids) const;

  /// A deletion, dated now, of all taggings in the snapshot that match this filter of ids.
  [[nodiscard]] Deletion deletion_of(const TaggingFilter& filter) const;
  /// A filter for each tagging of `post` that is not among `kept`.
  [[nodiscard]] std::vector<TaggingFilter> taggings_except(const TaggingFilter& post,
                                                           std::span<const Addition> kept) const;

  void add(std::span<const Addition> additions);
  void remove(const TaggingFilter& filter);

 private:
  [[nodiscard]] const TableIndex& table_index() const { return snapshot_.engine()->index(); }
  [[nodiscard]] std::string id_of(Mode mode, const std::string& text,
                                  const LabelKinds& kinds) const;
  [[nodiscard]] std::optional<double> time_in(const std::array<Index, 3>& cell) const;
  /// The taggings under a filter, each as the change that removes it, with its time.
  [[nodiscard]] std::vector<CellChange> matches(const TaggingFilter& filter) const;
  [[nodiscard]] Snapshot::Changes changes() const;
  void apply(const Revision& revision, Snapshot::Changes next);

  Snapshot snapshot_;
};

}  // namespace cubesvd
