#pragma once

#include <filesystem>
#include <string>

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
  void prepare() const;
  /// Moves the prepared draft into place. A symbolic link to the old file leads to the new one.
  void commit() const;

 private:
  std::string name_;
  std::filesystem::path target_;
  std::filesystem::path folder_;
};

}  // namespace cubesvd
