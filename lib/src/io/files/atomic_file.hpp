#pragma once

#include <filesystem>
#include <string>

#include "io/files/file_version.hpp"

namespace cubesvd {

/// A new file that takes the place of `path` only once it is whole and on disk. Until then, and
/// if the writer fails or is killed, `path` stays as it was.
class AtomicFile {
 public:
  /// @param has_one_writer if true, the draft's folder has a fixed name, and anything that a killed
  /// writer left there is deleted.
  /// @throws IoError
  explicit AtomicFile(const std::string& path, bool has_one_writer = false);
  ~AtomicFile();
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;

  /// The path to write to. It is in a private folder beside `path`, on the same file system.
  [[nodiscard]] std::string draft() const { return folder_ / "draft"; }

  /// Flushes the draft to disk, and gives it the permissions of the file that it will replace, if
  /// any.
  /// @param is_private if true, and the old file is absent or world-readable, only the owner gets
  /// access.
  void prepare(bool is_private) const;
  /// Moves the prepared draft into place. A symbolic link to the old file leads to the new one.
  void commit() const;
  /// Like `commit`, but only if the old file is still the `expected` version. A newer file from
  /// another writer stays in place. Returns whether the draft was installed.
  [[nodiscard]] bool commit_over(const FileVersion& expected) const;

 private:
  std::string name_;
  std::filesystem::path target_;
  std::filesystem::path folder_;
};

}  // namespace cubesvd
