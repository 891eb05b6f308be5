#pragma once

#include "base/persistent.hpp"
#include "cubesvd/model/snapshot.hpp"
#include "rank/index/table_index.hpp"

namespace cubesvd {

struct Snapshot::Changes {
  /// A label that is removed and added again counts as a new label, with a new index.
  struct NewLabels {
    PersistentArray<std::string> by_index;
    PersistentMap<std::string, Index> by_key;
  };

  RankingEngine engine;
  std::array<NewLabels, 3> added;
  /// The number of labels in each mode, not counting removed ones.
  Shape sizes;
};

/// The labels of one mode of a snapshot: those of the base model plus the new ones, minus the
/// removed ones. It borrows the snapshot. The functions mirror those of Vocabulary.
class LiveLabels {
 public:
  LiveLabels(const Snapshot& snapshot, Mode mode)
      : base_(snapshot.base().modes.at(mode)),
        changes_(snapshot.changes_.get()),
        mode_(mode),
        kind_(snapshot.kinds_.at(mode)) {}

  [[nodiscard]] const std::string& name() const { return base_.name(); }
  /// One past the last index.
  [[nodiscard]] Index size() const;
  [[nodiscard]] bool is_gone(Index i) const {
    return changes_ != nullptr && changes_->engine.index().is_gone(mode_, i);
  }
  [[nodiscard]] const std::string& label(Index i) const;
  [[nodiscard]] const std::string& shown(Index i) const {
    return i < base_.size() ? base_.shown(i) : label(i);
  }

  [[nodiscard]] std::optional<Index> find_label(std::string_view id) const;
  /// Reads `text` as an id or a display name, according to the snapshot's LabelKind for this mode.
  [[nodiscard]] std::optional<Index> find(std::string_view text) const;
  /// What `find` gives, or else all labels that share this display name.
  [[nodiscard]] std::vector<Index> find_all(std::string_view text) const;
  [[nodiscard]] std::string describe_unknown(std::string_view text, bool suggests = true) const;
  [[nodiscard]] std::optional<std::string> describe_doubt(std::string_view text) const;
  [[nodiscard]] std::vector<bool> starting_with(std::string_view prefix) const;

 private:
  [[nodiscard]] std::optional<Index> if_present(std::optional<Index> i) const {
    return i && is_gone(*i) ? std::nullopt : i;
  }

  const Vocabulary& base_;
  const Snapshot::Changes* changes_;
  Mode mode_;
  LabelKind kind_;
};

}  // namespace cubesvd
