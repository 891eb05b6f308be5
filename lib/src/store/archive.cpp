#include "store/archive.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "cubesvd/base/checked.hpp"
#include "io/files/system_error.hpp"
#include "io/tensors/npy.hpp"

namespace cubesvd {
namespace {

class Member final : public ByteSource {
 public:
  Member(zip_t* zip, std::string name)
      : name_(std::move(name)), file_(zip_fopen(zip, name_.c_str(), 0), &zip_fclose) {
    if (!file_ || zip_stat(zip, name_.c_str(), 0, &status_) != 0) fail(zip_strerror(zip));
  }

  [[nodiscard]] const std::string& name() const override { return name_; }
  [[nodiscard]] double most_bytes() const override { return static_cast<double>(status_.size); }

  // libzip checks the CRC when a read reaches the end.
  Count read(std::span<char> into) override {
    const zip_int64_t count = zip_fread(file_.get(), into.data(), into.size());
    if (count < 0) fail(zip_file_strerror(file_.get()));
    return static_cast<Count>(count);
  }

  [[noreturn]] void fail(std::string_view cause) const {
    throw DataError(fmt::format("{}: {}", name_, cause));
  }

 private:
  std::string name_;
  std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file_;
  zip_stat_t status_{};
};

zip_buffer_fragment_t fragment(std::string_view bytes) {
  // The const_cast is safe, since libzip only reads the bytes.
  return {reinterpret_cast<zip_uint8_t*>(const_cast<char*>(bytes.data())), bytes.size()};
}

}  // namespace

ArchiveWriter::ArchiveWriter(const std::string& path)
    : path_(path),
      file_(path),
      zip_(zip_open(file_.draft().c_str(), ZIP_CREATE, nullptr), &zip_discard) {
  if (!zip_) throw_io_error("write", path_);
}

void ArchiveWriter::add_text(const std::string& name, std::string text) {
  add(name, std::move(text), {});
}

void ArchiveWriter::add_array(const std::string& name, const Shape& shape,
                              std::span<const double> values) {
  add(name, npy_header(shape), bytes_of(values));
}

void ArchiveWriter::add_indices(const std::string& name, std::span<const Index> indices,
                                Compression compression) {
  add(name, npy_header(Shape{narrow<Index>(indices.size())}, "<u4"), bytes_of(indices),
      compression);
}

void ArchiveWriter::add(const std::string& name, std::string head, std::string_view borrowed,
                        Compression compression) {
  constexpr zip_uint32_t kFastestLevel = 1;
  constexpr zip_uint16_t kFirstDosDate = 0x21;  // 1980-01-01
  const std::array fragments{fragment(owned_.emplace_back(std::move(head))), fragment(borrowed)};
  zip_source_t* source =
      zip_source_buffer_fragment(zip_.get(), fragments.data(), borrowed.empty() ? 1 : 2, 0);
  if (source == nullptr) fail();
  const zip_int64_t index = zip_file_add(zip_.get(), name.c_str(), source, 0);
  if (index < 0) zip_source_free(source);
  const bool deflates = compression == Compression::deflate;
  if (index < 0 ||
      zip_set_file_compression(zip_.get(), index, deflates ? ZIP_CM_DEFLATE : ZIP_CM_STORE,
                               deflates ? kFastestLevel : 0) != 0 ||
      zip_file_set_dostime(zip_.get(), index, 0, kFirstDosDate, 0) != 0) {
    fail();
  }
}

void ArchiveWriter::commit(bool is_private, const Context& context) {
  context.checkpoint("writing", 0);
  if (zip_close(zip_.get()) != 0) fail();
  std::ignore = zip_.release();  // zip_close has freed the archive.
  context.checkpoint("writing", 1);
  file_.prepare(is_private);
  file_.commit();
}

void ArchiveWriter::fail() const {
  throw IoError(fmt::format("cannot write {}: {}", path_, zip_strerror(zip_.get())));
}

ArchiveReader::ArchiveReader(const std::string& path, Context context)
    : context_(std::move(context)),
      zip_(zip_open(path.c_str(), ZIP_RDONLY, nullptr), &zip_discard) {
  if (zip_) return;
  if (::access(path.c_str(), R_OK) != 0) throw_io_error("read", path);
  throw DataError("it is not a zip archive, or is truncated");
}

std::string ArchiveReader::text(const std::string& name) {
  // An estimate of the memory that each byte of JSON takes once it is parsed.
  constexpr double kParsedPerByte = 16;
  Member member(zip_.get(), name);
  reserve(kParsedPerByte * member.most_bytes());
  // Grown as it is read, since the size in the archive's directory may be false.
  std::string text;
  std::array<char, 1U << 16U> piece{};
  while (const Count count = member.read(piece)) {
    text.append(piece.data(), count);
    if (static_cast<double>(text.size()) > member.most_bytes())
      member.fail("it is longer than it says");
  }
  return text;
}

DenseTensor ArchiveReader::array(const std::string& name) {
  Member member(zip_.get(), name);
  reserve(member.most_bytes());
  DenseTensor array = read_npy(member, context_);
  if (!std::ranges::all_of(array.values(), [](double value) { return std::isfinite(value); })) {
    member.fail("a value is not finite");
  }
  return array;
}

Buffer<Index> ArchiveReader::indices(const std::string& name) {
  const Buffer<double> numbers = array(name).release();
  if (!std::ranges::all_of(numbers, [](double number) {
        return number >= 0 && number < 0x1p32 && number == std::floor(number);
      })) {
    throw DataError(name + ": a value is not an index");
  }
  return {numbers.begin(), numbers.end()};
}

void ArchiveReader::reserve(double bytes) {
  reserved_ += bytes;
  context_.require_memory(reserved_, "loading the model");
}

}  // namespace cubesvd
