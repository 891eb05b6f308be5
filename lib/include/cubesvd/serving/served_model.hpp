#pragma once

#include <mutex>

#include "cubesvd/model/live_model.hpp"

// The library cubesvd::serving. docs/reference/service.md says what it promises.
namespace cubesvd {

struct ServingOptions {
  /// An SQLite file, which is made if the model never had one. Without it the model takes no
  /// writes.
  std::string journal;
  /// The most taggings in the journal that the model lacks.
  Count max_journal = 5'000'000;
  /// The context in these options is used for loading too.
  LiveOptions live;
  /// How long the journal keeps a tagging that the models have, in case an older one comes back.
  double retention_seconds = 7 * 86'400;
};

struct JournalStatus {
  /// The number of taggings in the journal that the model lacks.
  Count taggings = 0;
  Count deletions = 0;
  Count bytes = 0;
  /// Writes that are not yet folded in.
  Count backlog = 0;
  /// Deletions whose taggings may still be in the files.
  Count unerased = 0;
  /// Taggings that the model has, which are kept in case an older model comes back.
  Count retained = 0;
  /// The number of the latest write.
  Count writes = 0;
  /// Whether this start has made the journal.
  bool is_new = false;
  /// Whether the model had no journal before this start.
  bool is_new_to_model = false;
};

struct ServingStatus {
  /// The digest of the model file, as it was loaded.
  std::string sha256;
  /// When the file was written and when it was loaded, in Unix seconds.
  double written = 0;
  double loaded = 0;
  std::optional<JournalStatus> journal;
};

/// A model file, and a journal that makes writes to it durable. Any thread may call any function.
class ServedModel {
 public:
  /// It throws what `load_model` throws.
  /// @throws IoError if the journal is in use, damaged or not the model's own, if the model has one
  /// and it is missing, or if either file cannot be written.
  /// @throws LimitExceeded if the memory budget leaves no room for fold-ins, erasing and reloading.
  explicit ServedModel(std::string path, ServingOptions options = {});
  ~ServedModel();
  ServedModel(const ServedModel&) = delete;
  ServedModel& operator=(const ServedModel&) = delete;

  [[nodiscard]] Snapshot snapshot() const;
  [[nodiscard]] ServingStatus status() const;

  /// Loads the file again, and applies the journal to it. If it throws, the old model stays.
  void reload();

  /// As for a LiveModel. Each returns once the write is on disk.
  /// @throws IoError if it could not be written. The write then does not show, but it may have
  /// reached the disk and hold after a crash. Making it again is safe.
  /// @throws BacklogFull also if the journal is at its limit.
  Count add(const std::vector<Tagging>& taggings, const LabelKinds& kinds = {});
  /// The taggings are then erased from both files in the background.
  Count remove(const TaggingFilter& filter, const LabelKinds& kinds = {});
  WriteCounts set_tags(const PostTags& post, const LabelKinds& kinds = {});

  /// Writes a whole copy of the journal to its path with ".backup" added, and returns that path.
  std::string back_up_journal();

 private:
  class Writable;

  [[nodiscard]] Writable& writable() const;

  std::string path_;
  ServingOptions options_;
  mutable std::mutex mutex_;
  ServingStatus file_;
  /// Exactly one of these is set: `writable_` if there is a journal, and else `fixed_`.
  std::shared_ptr<const Model> fixed_;
  std::unique_ptr<Writable> writable_;
};

/// Compares two secrets in constant time, so that timing does not reveal where they differ.
[[nodiscard]] bool is_same_secret(std::string_view one, std::string_view other);

}  // namespace cubesvd
