#include "io/files/input_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <limits>

#include "io/files/system_error.hpp"

namespace cubesvd {

InputFile::InputFile(const std::string& path) : name_(path == "-" ? "standard input" : path) {
  const int descriptor = path == "-" ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                     : ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) throw_io_error("read", name_);
  file_.reset(gzdopen(descriptor, "rb"));
  if (!file_) {
    ::close(descriptor);
    throw std::bad_alloc();
  }
  struct stat status {};
  if (::fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) size_on_disk_ = status.st_size;
  gzbuffer(file_.get(), 1U << 16U);
  head_.resize(4096);
  head_.resize(read_file(head_));
}

InputFile::InputFile(const std::string& path, Count begin, Count end) : InputFile(path) {
  if (gzseek(file_.get(), static_cast<z_off_t>(begin), SEEK_SET) < 0) throw_io_error("read", name_);
  head_.clear();
  bytes_left_ = end - begin;
}

double InputFile::most_bytes() const {
  constexpr double kBestDeflateRatio = 1032;
  if (size_on_disk_ == 0) return std::numeric_limits<double>::infinity();
  return static_cast<double>(size_on_disk_) * (gzdirect(file_.get()) != 0 ? 1 : kBestDeflateRatio);
}

Count InputFile::read(std::span<char> into) {
  const Count from_head = head_.copy(into.data(), into.size(), head_read_);
  head_read_ += from_head;
  return from_head + read_file(into.subspan(from_head));
}

double InputFile::share_read() const {
  if (size_on_disk_ == 0) return 0;
  return std::min(1.0,
                  static_cast<double>(gzoffset(file_.get())) / static_cast<double>(size_on_disk_));
}

Count InputFile::read_file(std::span<char> into) {
  const Count count = gzfread(into.data(), 1, std::min(into.size(), bytes_left_), file_.get());
  bytes_left_ -= count;
  // A truncated stream ends like a whole one, and only this tells them apart.
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) throw_io_error("read", name_);
  if (status != Z_OK) {
    throw DataError(fmt::format("{}: the gzip data is {}; get the whole file again", name_,
                                status == Z_BUF_ERROR ? "truncated" : "corrupt"));
  }
  return count;
}

}  // namespace cubesvd
