#include "io/files/input_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <limits>

#include "base/parallel.hpp"
#include "io/files/system_error.hpp"

namespace cubesvd {

namespace {

constexpr Count kHeadBytes = 4096;
constexpr Count kPackedBytes = Count{1} << 16U;

}  // namespace

InputFile::InputFile(const std::string& path) : name_(path == "-" ? "standard input" : path) {
  const int descriptor = path == "-" ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                     : ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) throw_io_error("read", name_);
  file_.reset(::fdopen(descriptor, "rb"));
  if (!file_) {
    ::close(descriptor);
    throw_io_error("read", name_);
  }
  struct stat status {};
  if (::fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) size_on_disk_ = status.st_size;
  head_.resize(kHeadBytes);
  head_.resize(read_stored(head_));
  decompressor_ = decompressor_for(head_);
  if (!decompressor_) return;
  packed_.assign(head_.begin(), head_.end());
  pending_ = packed_;
  head_.resize(kHeadBytes);
  head_.resize(read_unpacked(head_));
}

InputFile::InputFile(const std::string& path, Count begin, Count end) : InputFile(path) {
  if (::fseeko(file_.get(), static_cast<off_t>(begin), SEEK_SET) != 0)
    throw_io_error("read", name_);
  head_.clear();
  bytes_left_ = end - begin;
}

double InputFile::most_bytes() const {
  constexpr double kBestDeflateRatio = 1032;
  if (size_on_disk_ == 0 || (decompressor_ && decompressor_->format() != "gzip"))
    return std::numeric_limits<double>::infinity();
  return static_cast<double>(size_on_disk_) * (decompressor_ ? kBestDeflateRatio : 1);
}

Count InputFile::read(std::span<char> into, Count parts) {
  const Count from_head = head_.copy(into.data(), into.size(), head_read_);
  head_read_ += from_head;
  into = into.subspan(from_head);
  return from_head + (decompressor_ ? read_unpacked(into) : read_stored(into, parts));
}

double InputFile::share_read() const {
  if (size_on_disk_ == 0) return 0;
  return std::min(1.0, static_cast<double>(bytes_read_) / static_cast<double>(size_on_disk_));
}

// Reads `parts` pieces at once. Only the bytes up to the first short or failed read are counted,
// and the file position moves just past them.
Count InputFile::read_in_parallel(std::span<char> into, Count parts) {
  const off_t start = ::ftello(file_.get());
  std::vector<ssize_t> counts(parts);
  for_each_part(parts, [&](Count part) {
    const Range range = piece(into.size(), part, parts);
    counts[part] = ::pread(::fileno(file_.get()), &into[range.begin], range.size(),
                           start + static_cast<off_t>(range.begin));
  });
  Count count = 0;
  for (Count part = 0; part < parts; ++part) {
    const bool follows_gap = count != piece(into.size(), part, parts).begin;
    if (follows_gap) break;
    count += std::max<ssize_t>(counts[part], 0);
  }
  if (::fseeko(file_.get(), start + static_cast<off_t>(count), SEEK_SET) != 0)
    throw_io_error("read", name_);
  return count;
}

Count InputFile::read_stored(std::span<char> into, Count parts) {
  into = into.first(std::min(into.size(), bytes_left_));
  const bool is_parallel = size_on_disk_ > 0 && parts > 1 && into.size() > parts;
  Count count = is_parallel ? read_in_parallel(into, parts) : 0;
  count += std::fread(into.data() + count, 1, into.size() - count, file_.get());
  if (std::ferror(file_.get()) != 0) throw_io_error("read", name_);
  bytes_left_ -= count;
  bytes_read_ += count;
  return count;
}

bool InputFile::refill_pending() {
  while (true) {
    // Skip the zeros with which tapes and xz pad the end of a stream.
    while (is_between_streams_ && !pending_.empty() && pending_[0] == 0)
      pending_ = pending_.subspan(1);
    if (!pending_.empty()) return true;
    packed_.resize(kPackedBytes);
    pending_ = std::span(packed_).first(read_stored(packed_));
    if (pending_.empty()) return false;
  }
}

// The file may end only at the end of a stream, and anything after a stream must be another stream.
Count InputFile::read_unpacked(std::span<char> into) {
  std::span<char> room = into;
  while (!room.empty()) {
    const bool has_more = refill_pending();
    if (!has_more && is_between_streams_) break;
    const Count room_before = room.size();
    const Decompressor::Status status = decompressor_->unpack(pending_, room);
    if (status == Decompressor::Status::corrupt)
      fail(is_between_streams_ && room.size() == room_before
               ? "followed by something else; give each part as a file of its own"
               : "corrupt; get the whole file again");
    is_between_streams_ = status == Decompressor::Status::stream_end;
    if (!has_more && !is_between_streams_ && room.size() == room_before)
      fail("truncated; get the whole file again");
  }
  return into.size() - room.size();
}

void InputFile::fail(std::string_view cause) const {
  throw DataError(fmt::format("{}: the {} data is {}", name_, decompressor_->format(), cause));
}

}  // namespace cubesvd
