#pragma once

#include <atomic>
#include <mutex>

#include "cubesvd/serving/served_model.hpp"
#include "serving/database.hpp"

namespace cubesvd {

/// The writes that a model file does not hold. A deletion is kept for good, so that it applies to
/// models trained later, but only as salted digests of its labels. Any thread may use it, and each
/// function throws IoError. `modes` give the rules for which spellings are one label.
class Journal {
 public:
  /// @throws DataError if it holds writes under other rules.
  Journal(const std::string& path, const Vocabularies& modes);

  /// @throws DataError if the digests would not match these labels.
  void require_same_rules(const Vocabularies& modes) const;

  /// Without the backlog and the erasing. It never waits.
  [[nodiscard]] JournalStatus status() const;

  /// Each returns once the write is on disk.
  /// @throws BacklogFull if new taggings would make more than `most`.
  void add(std::span<const Addition> additions, const Vocabularies& modes, Count most);
  void remove(const TaggingFilter& filter, const Vocabularies& modes);

  [[nodiscard]] std::vector<Addition> additions();
  /// The deletions, in the labels of a model that has something to delete. They spare what has been
  /// added again.
  [[nodiscard]] std::vector<TaggingFilter> removals_from(const ModelState& state);
  /// Drops additions that a model now holds, unless they have been written or deleted since.
  void drop(std::span<const Addition> held, const Vocabularies& modes);
  /// Leaves no byte of a deleted row in the files.
  void erase_deleted();

 private:
  using Digests = std::array<std::string, 3>;

  /// It is empty for an empty label.
  [[nodiscard]] std::string digest(const Vocabulary& mode, std::string_view label) const;
  [[nodiscard]] Digests digests(const std::array<std::string, 3>& ids,
                                const Vocabularies& modes) const;

  std::string path_;
  std::mutex mutex_;
  Database database_;
  std::string salt_;
  std::string rules_;
  std::atomic<Count> taggings_ = 0;
  std::atomic<Count> deletions_ = 0;
  /// An earlier process may have died before it had erased them.
  bool has_remains_ = true;
};

}  // namespace cubesvd
