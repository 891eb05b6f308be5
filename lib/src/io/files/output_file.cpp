#include "cubesvd/io/output_file.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <deque>
#include <memory>
#include <set>

#include "io/files/atomic_file.hpp"
#include "io/files/decompressor.hpp"
#include "io/files/system_error.hpp"

namespace cubesvd {

namespace {

// Only gzip can be written. Uncompressed bytes in a file named .xz, say, would open in no tool.
void require_known_compression(const std::string& path) {
  const std::string extension = std::filesystem::path(path).extension();
  if (extension != ".gz" && names_compression(extension))
    throw InvalidArgument(fmt::format("cannot write {}: only .gz is written compressed", path));
}

void write_draft(const AtomicFile& file, const Output& output, bool is_private) {
  const std::string& path = output.path;
  require_known_compression(path);
  // In zlib's mode, "e" is close-on-exec, "3" is the compression level, and "T" means no
  // compression.
  std::unique_ptr<gzFile_s, decltype(&gzclose_w)> out(
      gzopen(file.draft().c_str(), path.ends_with(".gz") ? "wbe3" : "wbeT"), &gzclose_w);
  if (!out) throw_io_error("write", path);
  gzbuffer(out.get(), 1U << 17U);
  output.produce([&](std::string_view bytes) {
    if (gzfwrite(bytes.data(), 1, bytes.size(), out.get()) != bytes.size())
      throw_io_error("write", path);
  });
  if (gzclose_w(out.release()) != Z_OK) throw_io_error("write", path);
  file.prepare(is_private);
}

}  // namespace

void write_files(const Outputs& outputs, const Sources& sources) {
  std::vector<std::string> paths(outputs.size());
  std::ranges::transform(outputs, paths.begin(), &Output::path);
  require_distinct_files(paths);
  for (const std::string& path : paths) require_not_a_source(path, sources);
  std::deque<AtomicFile> drafts;
  for (const Output& output : outputs) {
    if (output.produce) write_draft(drafts.emplace_back(output.path), output, sources.is_private);
  }
  for (const AtomicFile& draft : drafts) draft.commit();
  for (const auto& [path, produce] : outputs) {
    if (!produce && std::remove(path.c_str()) != 0) throw_io_error("remove", path);
  }
}

void write_file(const std::string& path, const std::function<void(const Sink&)>& produce) {
  write_files({{path, produce}});
}

void require_distinct_files(const std::vector<std::string>& paths) {
  std::set<std::filesystem::path> places;
  for (const std::string& path : paths) {
    std::error_code error;
    const auto place =
        std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
    if (!error && !places.insert(place).second)
      throw InvalidArgument(
          fmt::format("two outputs would go to {}; give each its own file", path));
  }
}

void require_writable(const std::string& path) {
  require_known_compression(path);
  // The constructor makes the checks, and the destructor removes the draft's folder again.
  const AtomicFile trial(path);
}

}  // namespace cubesvd
