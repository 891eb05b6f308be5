#include "serving/journal_marker.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <fstream>

#include "io/files/system_error.hpp"

namespace cubesvd {
namespace {

constexpr const char* kMarkerSuffix = ".served";
// The count comes first and has a fixed width, so that one small write updates it in place.
constexpr Count kCountDigits = 20;

}  // namespace

JournalMarker::Content JournalMarker::read(const std::string& path) {
  Content content;
  std::error_code error;
  // A first start that was killed leaves an empty marker.
  if (std::filesystem::file_size(path, error) == 0 || error) return content;
  std::ifstream file(path);
  if (!file) throw_io_error("read", path);
  file >> content.writes >> content.journal_id >> std::ws;
  if (!std::getline(file, content.journal_path))
    throw IoError(fmt::format("{} is damaged; delete it, and give the model's own journal", path));
  return content;
}

JournalMarker::JournalMarker(const std::string& model_path)
    : path_(model_path + kMarkerSuffix),
      content_(read(path_)),
      descriptor_(::open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0644)) {
  if (descriptor_ < 0) throw_io_error("write", path_);
  if (::flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    ::close(descriptor_);
    throw IoError(fmt::format("another process serves {} with a journal", model_path));
  }
}

JournalMarker::~JournalMarker() {
  // If the first start failed, remove the empty marker that it created.
  if (!is_tied()) ::unlink(path_.c_str());
  ::close(descriptor_);
}

void JournalMarker::require_no_writes(const std::string& model_path) {
  const Content content = read(model_path + kMarkerSuffix);
  if (content.writes == 0) return;
  throw IoError(
      fmt::format("the writes and deletions of {0} are in the journal {1}; give it with `journal`, "
                  "or delete {0}{2} to do without them",
                  model_path, content.journal_path, kMarkerSuffix));
}

void JournalMarker::require_unused(const std::string& path) const {
  if (!is_tied()) return;
  throw IoError(
      fmt::format("there is no journal {}, and the model was last served with {}; correct the path "
                  "or restore the journal, or delete {} to do without its writes and deletions",
                  path, content_.journal_path, path_));
}

void JournalMarker::require_match(const std::string& path, const std::string& id,
                                  Count writes) const {
  if (is_tied() && content_.journal_id != id)
    throw IoError(
        fmt::format("{} is not the journal that the model was served with, last as {}; give that "
                    "one, or delete {} to do without its writes and deletions",
                    path, content_.journal_path, path_));
  if (writes < content_.writes)
    throw IoError(
        fmt::format("the journal {0} is damaged or an old copy: it ends after write {1} of {2}; "
                    "restore it with {0}-wal, or delete {3} and send the later writes again",
                    path, writes, content_.writes, path_));
}

void JournalMarker::claim(const std::string& path, const std::string& id, Count writes) {
  content_ = {writes, id, std::filesystem::absolute(path).lexically_normal()};
  const std::string text =
      fmt::format("{:0{}}\n{}\n{}\n", writes, kCountDigits, id, content_.journal_path);
  if (::pwrite(descriptor_, text.data(), text.size(), 0) != std::ssize(text) ||
      ::ftruncate(descriptor_, std::ssize(text)) != 0 || ::fsync(descriptor_) != 0)
    throw_io_error("write", path_);
}

void JournalMarker::record(Count writes) const {
  std::array<char, kCountDigits> digits{};
  fmt::format_to_n(digits.data(), digits.size(), "{:0{}}", writes, kCountDigits);
  // The write is already in the journal, so a failure to update the marker must not fail it.
  std::ignore = ::pwrite(descriptor_, digits.data(), digits.size(), 0);
}

}  // namespace cubesvd
