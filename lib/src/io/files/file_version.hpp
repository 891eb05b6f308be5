#pragma once

#include <sys/stat.h>

#include <string>
#include <tuple>

#include "io/files/system_error.hpp"

namespace cubesvd {

/// Identifies the state of a file. Two versions differ if the file was replaced or written to in
/// between. Renaming the file does not change its version.
class FileVersion {
 public:
  /// @throws IoError
  explicit FileVersion(const std::string& path) {
    if (::stat(path.c_str(), &status_) != 0) throw_io_error("read", path);
  }

  [[nodiscard]] timespec written() const { return status_.st_mtim; }
  /// The modification time in Unix seconds.
  [[nodiscard]] double written_seconds() const {
    return static_cast<double>(written().tv_sec) + 1e-9 * static_cast<double>(written().tv_nsec);
  }
  bool operator==(const FileVersion& other) const { return identity() == other.identity(); }

 private:
  [[nodiscard]] std::tuple<ino_t, off_t, time_t, long> identity() const {
    return {status_.st_ino, status_.st_size, status_.st_mtim.tv_sec, status_.st_mtim.tv_nsec};
  }

  struct stat status_ {};
};

}  // namespace cubesvd
