#pragma once

#include <filesystem>
#include <string>

#include "io/files/file_version.hpp"

namespace cubesvd {

/// A new file that takes the place of `path` only once it is whole and on disk. Until then, and
/// if the writer fails or is killed, `path` stays as it was.
class AtomicFile {
 public:
  /// @param has_one_writer if so, the draft's folder has a fixed name, and what a killed writer
  /// left there is deleted.
  /// @throws IoError
  explicit AtomicFile(const std::string& path, bool has_one_writer = false);
  ~AtomicFile();
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;

  /// Where to write. It is in a private folder beside `path`, on the same file system.
  [[nodiscard]] std::string draft() const { return folder_ / "draft"; }

  /// Puts the draft on disk, with the permissions of a file that it replaces.
  /// @param is_private if so, a file that is new, or that anyone could read, is for its owner
  /// alone.
  void prepare(bool is_private) const;
  /// Moves the prepared draft into place. A symbolic link to the old file leads to the new one.
  void commit() const;
  /// The same, unless the old file is no longer `expected`: a newer one that someone else has put
  /// there stays. Returns whether the draft took its place.
  [[nodiscard]] bool commit_over(const FileVersion& expected) const;

 private:
  std::string name_;
  std::filesystem::path target_;
  std::filesystem::path folder_;
};

}  // namespace cubesvd
