#include "io/files/atomic_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "cubesvd/io/output_file.hpp"
#include "io/files/system_error.hpp"

namespace cubesvd {
namespace {

namespace fs = std::filesystem;

// Flushes a file or a folder to disk. Returns 0, or the value of errno.
int sync(const fs::path& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return errno;
  const int status = ::fsync(descriptor) == 0 ? 0 : errno;
  ::close(descriptor);
  return status;
}

}  // namespace

AtomicFile::AtomicFile(const std::string& path, bool has_one_writer) : name_(path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (fs::exists(status)) {
    if (!fs::is_regular_file(status)) {
      throw IoError(fmt::format("cannot write {}: it is not a regular file", path));
    }
    if (::access(path.c_str(), W_OK) != 0) throw_io_error("write", path);
  }
  target_ = fs::absolute(path, error);
  if (!error) target_ = fs::weakly_canonical(target_, error);
  if (error) throw_io_error("write", path, error.value());
  if (has_one_writer) {
    folder_ = target_.parent_path() / (".cubesvd-" + target_.filename().string());
    fs::remove_all(folder_, error);
    if (::mkdir(folder_.c_str(), S_IRWXU) != 0) throw_io_error("write", path);
    return;
  }
  std::string pattern = target_.parent_path() / ".cubesvd-XXXXXX";
  if (::mkdtemp(pattern.data()) == nullptr) throw_io_error("write", path);
  folder_ = pattern;
}

AtomicFile::~AtomicFile() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

void AtomicFile::prepare(bool is_private) const {
  const std::string source = draft();
  if (struct stat old{}; ::stat(target_.c_str(), &old) == 0) {
    // Only root may change a file's owner, so fall back to keeping just the group. If that fails
    // too, drop the group permissions, which would otherwise pass to this process's group.
    const bool keeps_group = ::chown(source.c_str(), old.st_uid, old.st_gid) == 0 ||
                             ::chown(source.c_str(), ::geteuid(), old.st_gid) == 0;
    mode_t allowed = keeps_group ? 0777U : 0707U;
    // A group-readable file was shared on purpose, and stays so. A world-readable file most likely
    // got its permissions from the umask, so private data does not inherit them.
    if (is_private && (old.st_mode & S_IROTH) != 0) allowed = S_IRWXU;
    ::chmod(source.c_str(), old.st_mode & allowed);
  } else if (is_private) {
    ::chmod(source.c_str(), S_IRUSR | S_IWUSR);
  }
  if (const int error = sync(source)) throw_io_error("write", name_, error);
}

void AtomicFile::commit() const {
  if (std::rename(draft().c_str(), target_.c_str()) != 0) throw_io_error("write", name_);
  // The new file is in place either way, and not every file system can sync a folder.
  sync(target_.parent_path());
}

// Checking the old file and renaming over it are two steps, and another writer may install a file
// between them. An atomic exchange leaves the displaced file at the draft's path, where it can be
// checked afterwards.
bool AtomicFile::commit_over(const FileVersion& expected) const {
  if (FileVersion(target_) != expected) return false;
  const auto exchange = [&] {
    return ::renameat2(AT_FDCWD, draft().c_str(), AT_FDCWD, target_.c_str(), RENAME_EXCHANGE) == 0;
  };
  FileVersion installed(draft());
  if (!exchange()) {
    // Network file systems cannot exchange files, so there the check above must suffice.
    commit();
    return true;
  }
  const bool has_replaced_expected = FileVersion(draft()) == expected;
  // If another writer's file was displaced, put it back. Repeat if that in turn displaces a still
  // newer file.
  for (bool is_settled = has_replaced_expected; !is_settled;) {
    const FileVersion displaced(draft());
    if (!exchange()) throw_io_error("write", name_);
    is_settled = FileVersion(draft()) == installed;
    installed = displaced;
  }
  sync(target_.parent_path());
  return has_replaced_expected;
}

}  // namespace cubesvd
