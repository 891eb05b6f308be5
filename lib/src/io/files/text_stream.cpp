#include "io/files/text_stream.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "base/parallel.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "io/files/foreign_formats.hpp"

namespace cubesvd {
namespace {

constexpr Count kChunk = Count{4} << 20U;
constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

std::string encoding_of(std::string_view head, const std::string& given) {
  using namespace std::string_view_literals;
  if (head.starts_with(kUtf8Mark)) return "UTF-8";
  if (head.starts_with("\xFF\xFE\0\0"sv) || head.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32";
  if (head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF")) return "UTF-16";
  // Python users know this encoding as "latin-1", but iconv does not.
  if (given == "latin-1" || given == "Latin-1") return "latin1";
  return given.empty() ? "UTF-8" : given;
}

}  // namespace

TextStream::TextStream(std::unique_ptr<InputFile> file, const std::string& encoding,
                       Context context)
    : file_(std::move(file)),
      context_(std::move(context)),
      encoding_(encoding_of(file_->head(), encoding)) {
  refuse_foreign_format(*file_);
  if (encoding_ != "UTF-8") {
    iconv_t decoder = iconv_open("UTF-8", encoding_.c_str());
    if (reinterpret_cast<std::intptr_t>(decoder) == -1) {
      throw InvalidArgument(fmt::format("the encoding {} is unknown; iconv -l lists the names",
                                        in_quotes(encoding_)));
    }
    decoder_.reset(decoder);
  }
  read_more(1);
  if (window().starts_with(kUtf8Mark)) consume(kUtf8Mark.size());
}

void TextStream::read_more(Count line) {
  if (window().size() >= kMaxRecord) {
    throw LimitExceeded(fmt::format(
        "{}:{}: the row is longer than the limit of {}; is a quote left open, or is this not text?",
        name(), line, format_bytes(kMaxRecord)));
  }
  context_.checkpoint("reading", file_->share_read());
  text_.erase(text_.begin(), text_.begin() + static_cast<std::ptrdiff_t>(consumed_));
  dropped_ += consumed_;
  consumed_ = 0;
  const bool may_have_more = append_bytes(decoder_ ? undecoded_ : text_);
  is_final_ = !may_have_more;
  if (decoder_) decode();
}

Count TextStream::expected_total(Count count, Count bytes) const {
  // The fraction of the file that lies before that point of the window.
  const double share = file_->share_read() * static_cast<double>(dropped_ + consumed_ + bytes) /
                       static_cast<double>(dropped_ + text_.size() + 1);
  return share > 1e-6 ? static_cast<Count>(static_cast<double>(count) / share) : 0;
}

// Appends the next chunk of the file to `to`. Returns whether more may follow.
bool TextStream::append_bytes(Buffer<char>& to) {
  const ThreadScope threads(context_);
  const Count kept = to.size();
  const auto wanted = static_cast<Count>(std::min<double>(kChunk, file_->most_bytes() + 1));
  to.resize(kept + wanted);
  constexpr Count kBytesPerThread = Count{1} << 16U;
  const Count count = file_->read(std::span(to).subspan(kept), part_count(wanted, kBytesPerThread));
  to.resize(kept + count);
  return count == wanted;
}

void TextStream::decode() {
  // The most bytes of UTF-8 that one byte of input can become.
  constexpr Count kMostGrowth = 12;
  char* in = undecoded_.data();
  Count in_left = undecoded_.size();
  Count out_left = kMostGrowth * (in_left + 1);
  text_.resize(text_.size() + out_left);
  char* out = text_.data() + text_.size() - out_left;
  bool stopped = false;
  if (in_left > 0) stopped = iconv(decoder_.get(), &in, &in_left, &out, &out_left) == ~Count{0};
  // EINVAL means an incomplete character, which is no error if the next chunk can complete it.
  const bool failed = stopped && (errno != EINVAL || is_final_);
  // Hebrew and Vietnamese decoders hold a letter back, in case an accent follows.
  if (is_final_) iconv(decoder_.get(), nullptr, nullptr, &out, &out_left);
  text_.resize(text_.size() - out_left);
  undecoded_.erase(undecoded_.begin(), undecoded_.end() - static_cast<std::ptrdiff_t>(in_left));
  if (failed) {
    // End the text with an invalid byte, which `require_text` will report with its line.
    text_.push_back('\xFF');
    is_final_ = true;
  }
}

void TextStream::require_text(std::string_view text, Count line) const {
  if (is_utf8(text) && text.find('\0') == std::string_view::npos) return;
  for (; !text.empty(); ++line) {
    const std::string_view part = take_line(text);
    if (part.find('\0') != std::string_view::npos) {
      fail(line,
           fmt::format(
               "there is a NUL byte, so this is not text; for UTF-16, pass `encoding={}utf-16le`",
               encoding_prefix_));
    }
    if (!is_utf8(part)) {
      fail(line, fmt::format("the text {0} is not {1}; name the file's encoding, as in "
                             "`encoding={2}latin1` or `encoding={2}windows-1252`",
                             in_quotes(part), encoding_, encoding_prefix_));
    }
  }
}

void TextStream::fail(Count line, std::string_view cause) const {
  throw DataError(fmt::format("{}:{}: {}", name(), line, cause));
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line(text.begin(), std::ranges::find_if(text, is_line_end));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<Count>(1, text.size()));
  return line;
}

std::vector<std::string_view> cut_at_lines(std::string_view text, Count parts) {
  std::vector<std::string_view> blocks;
  for (; parts > 0; --parts) {
    std::string_view rest = text.substr(text.size() / parts);
    take_line(rest);
    blocks.push_back(text.substr(0, text.size() - rest.size()));
    text = rest;
  }
  return blocks;
}

}  // namespace cubesvd
