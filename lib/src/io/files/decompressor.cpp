#include "io/files/decompressor.hpp"

#include <bzlib.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <new>

namespace cubesvd {
namespace {

using Status = Decompressor::Status;

void require_started(bool has_started) {
  if (!has_started) throw std::bad_alloc();
}

// zlib, libbz2 and liblzma describe their buffers with the same four fields.
template <class Stream, class Step>
auto run_step(Stream& stream, std::span<char>& from, std::span<char>& into, Step step) {
  constexpr std::size_t kMostAtOnce = std::size_t{1} << 30U;
  stream.next_in = reinterpret_cast<decltype(stream.next_in)>(from.data());
  stream.avail_in = static_cast<unsigned>(from.size());
  stream.next_out = reinterpret_cast<decltype(stream.next_out)>(into.data());
  stream.avail_out = static_cast<unsigned>(std::min(into.size(), kMostAtOnce));
  const auto result = step();
  from = from.last(stream.avail_in);
  into = into.subspan(reinterpret_cast<char*>(stream.next_out) - into.data());
  return result;
}

class Gzip final : public Decompressor {
 public:
  Gzip() { require_started(inflateInit2(&stream_, MAX_WBITS + kGzipHeader) == Z_OK); }
  ~Gzip() override { inflateEnd(&stream_); }
  [[nodiscard]] std::string_view format() const override { return "gzip"; }

  Status unpack(std::span<char>& from, std::span<char>& into) override {
    const int result = run_step(stream_, from, into, [&] { return inflate(&stream_, Z_NO_FLUSH); });
    if (result != Z_STREAM_END)
      return result == Z_OK || result == Z_BUF_ERROR ? Status::going : Status::corrupt;
    inflateReset(&stream_);
    return Status::stream_end;
  }

 private:
  static constexpr int kGzipHeader = 16;
  z_stream stream_{};
};

class Bzip2 final : public Decompressor {
 public:
  Bzip2() { start(); }
  ~Bzip2() override { BZ2_bzDecompressEnd(&stream_); }
  [[nodiscard]] std::string_view format() const override { return "bzip2"; }

  Status unpack(std::span<char>& from, std::span<char>& into) override {
    const int result = run_step(stream_, from, into, [&] { return BZ2_bzDecompress(&stream_); });
    if (result != BZ_STREAM_END) return result == BZ_OK ? Status::going : Status::corrupt;
    BZ2_bzDecompressEnd(&stream_);
    start();
    return Status::stream_end;
  }

 private:
  void start() { require_started(BZ2_bzDecompressInit(&stream_, 0, 0) == BZ_OK); }
  bz_stream stream_{};
};

class Xz final : public Decompressor {
 public:
  Xz() { start(); }
  ~Xz() override { lzma_end(&stream_); }
  [[nodiscard]] std::string_view format() const override { return "xz"; }

  Status unpack(std::span<char>& from, std::span<char>& into) override {
    const lzma_ret result =
        run_step(stream_, from, into, [&] { return lzma_code(&stream_, LZMA_RUN); });
    if (result != LZMA_STREAM_END)
      return result == LZMA_OK || result == LZMA_BUF_ERROR ? Status::going : Status::corrupt;
    start();
    return Status::stream_end;
  }

 private:
  void start() { require_started(lzma_stream_decoder(&stream_, UINT64_MAX, 0) == LZMA_OK); }
  lzma_stream stream_{};
};

class Zstd final : public Decompressor {
 public:
  Zstd() {
    require_started(stream_ != nullptr);
    // Accept windows of up to 2^31 bytes, which `zstd --long=31` writes.
    ZSTD_DCtx_setParameter(stream_.get(), ZSTD_d_windowLogMax, 31);
  }
  [[nodiscard]] std::string_view format() const override { return "zstd"; }

  Status unpack(std::span<char>& from, std::span<char>& into) override {
    ZSTD_inBuffer in{from.data(), from.size(), 0};
    ZSTD_outBuffer out{into.data(), into.size(), 0};
    const std::size_t result = ZSTD_decompressStream(stream_.get(), &out, &in);
    from = from.subspan(in.pos);
    into = into.subspan(out.pos);
    if (ZSTD_isError(result) != 0) return Status::corrupt;
    return result == 0 ? Status::stream_end : Status::going;
  }

 private:
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> stream_{ZSTD_createDCtx(), &ZSTD_freeDCtx};
};

}  // namespace

std::unique_ptr<Decompressor> decompressor_for(std::string_view head) {
  using namespace std::string_view_literals;
  if (head.starts_with("\x1F\x8B")) return std::make_unique<Gzip>();
  // Plain text could start with "BZh" too, so also check the magic number of the first block, or of
  // the end of an empty stream.
  if (head.starts_with("BZh") && head.size() >= 10 &&
      (head.substr(4, 6) == "1AY&SY" || head.substr(4, 3) == "\x17rE"))
    return std::make_unique<Bzip2>();
  // The literal is split so that the 7 does not look like a part of the octal escape.
  if (head.starts_with("\375"
                       "7zXZ\0"sv))
    return std::make_unique<Xz>();
  // The second magic number is that of a skippable frame, with which pzstd starts its files.
  if (head.starts_with("\x28\xB5\x2F\xFD") || head.starts_with("\x50\x2A\x4D\x18"))
    return std::make_unique<Zstd>();
  return nullptr;
}

}  // namespace cubesvd
