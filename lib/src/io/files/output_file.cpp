#include "cubesvd/io/output_file.hpp"

#include <zlib.h>

#include <memory>

#include "io/files/atomic_file.hpp"
#include "io/files/system_error.hpp"

namespace cubesvd {

void write_file(const std::string& path, const std::function<void(const Sink&)>& produce) {
  AtomicFile file(path);
  // "T" makes zlib pass the bytes through.
  std::unique_ptr<gzFile_s, decltype(&gzclose_w)> out(
      gzopen(file.draft().c_str(), path.ends_with(".gz") ? "wbe3" : "wbeT"), &gzclose_w);
  if (!out) throw_io_error("write", path);
  gzbuffer(out.get(), 1U << 17U);
  produce([&](std::string_view bytes) {
    if (gzfwrite(bytes.data(), 1, bytes.size(), out.get()) != bytes.size())
      throw_io_error("write", path);
  });
  if (gzclose_w(out.release()) != Z_OK) throw_io_error("write", path);
  file.commit();
}

}  // namespace cubesvd
