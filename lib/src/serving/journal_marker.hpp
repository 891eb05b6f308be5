#pragma once

#include <string>

#include "cubesvd/base/types.hpp"

namespace cubesvd {

/// The small file MODEL.served, which records the journal that a model is served with, and that
/// journal's number of writes. It detects what a journal cannot detect by itself: that it is the
/// wrong one, or an old copy, or has lost the end of its log. Each function may throw IoError.
class JournalMarker {
 public:
  /// Opens or creates the marker, and locks it against other processes.
  explicit JournalMarker(const std::string& model_path);
  ~JournalMarker();
  JournalMarker(const JournalMarker&) = delete;
  JournalMarker& operator=(const JournalMarker&) = delete;

  /// For serving without a journal: throws if the model has a journal with writes, which would be
  /// lost.
  static void require_no_writes(const std::string& model_path);
  /// Call it before creating a journal at `path`. It throws if the model ever had a journal.
  void require_unused(const std::string& path) const;

  /// Whether the marker names a journal.
  [[nodiscard]] bool is_tied() const { return !content_.journal_id.empty(); }
  /// Whether the journal `id` is the model's, and its `writes` include every acknowledged write.
  [[nodiscard]] bool vouches_for(const std::string& id, Count writes) const {
    return content_.journal_id == id && writes >= content_.writes;
  }
  /// Throws if the model has another journal, or this one has lost writes.
  void require_match(const std::string& path, const std::string& id, Count writes) const;
  /// Ties the model to a journal.
  void claim(const std::string& path, const std::string& id, Count writes);
  /// Updates the count, once that many writes are on disk. The marker is not synced, so after a
  /// power cut it may count too few, but never too many.
  void record(Count writes) const;

 private:
  struct Content {
    Count writes = 0;
    /// Empty if the model was never served with a journal.
    std::string journal_id;
    std::string journal_path;
  };
  [[nodiscard]] static Content read(const std::string& path);

  std::string path_;
  Content content_;
  int descriptor_;
};

}  // namespace cubesvd
