#pragma once

#include <string>

#include "cubesvd/base/types.hpp"

namespace cubesvd {

/// The small file MODEL.served, which says which journal a model is served with and how many writes
/// that has taken. A journal cannot tell by itself that it is the wrong one, or an old copy, or
/// that the end of its log is gone. Each function throws IoError.
class JournalMarker {
 public:
  /// Takes the file for this process alone.
  explicit JournalMarker(const std::string& model_path);
  ~JournalMarker();
  JournalMarker(const JournalMarker&) = delete;
  JournalMarker& operator=(const JournalMarker&) = delete;

  /// Throws if a journal has taken writes to this model, which would be missing without it.
  static void require_no_writes(const std::string& model_path);
  /// Throws if the model was ever served with a journal, so that none may be made at `path`.
  void require_unused(const std::string& path) const;

  [[nodiscard]] bool is_tied() const { return !content_.journal_id.empty(); }
  /// Whether this is the model's journal, and it has each write that was acknowledged.
  [[nodiscard]] bool vouches_for(const std::string& id, Count writes) const {
    return content_.journal_id == id && writes >= content_.writes;
  }
  /// Throws if the model has another journal, or this one has lost writes.
  void require_match(const std::string& path, const std::string& id, Count writes) const;
  /// Ties the model to a journal.
  void claim(const std::string& path, const std::string& id, Count writes);
  /// Call it once that many writes are on disk. The marker is not synced, so after a power cut it
  /// may count too few, but never too many.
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
