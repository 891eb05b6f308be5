#pragma once

#include <iconv.h>

#include <memory>
#include <string>
#include <string_view>

#include "cubesvd/base/buffer.hpp"
#include "cubesvd/base/context.hpp"
#include "io/files/input_file.hpp"

namespace cubesvd {

/// A window that slides over a text file, which is never held whole.
///
/// Text in another encoding is converted to UTF-8, and input that cannot be decoded becomes an
/// invalid byte. One check, `require_text`, therefore serves every encoding, and the parser can
/// make that check where it knows the line number.
class TextStream {
 public:
  /// The most bytes in one line or record.
  static constexpr Count kMaxRecord = Count{16} << 20U;

  /// @throws InvalidArgument if the encoding is unknown.
  TextStream(std::unique_ptr<InputFile> file, const std::string& encoding, Context context);

  [[nodiscard]] const std::string& name() const { return file_->name(); }
  /// The text that has been read and not consumed.
  [[nodiscard]] std::string_view window() const {
    return {text_.data() + consumed_, text_.size() - consumed_};
  }
  /// Whether offsets in the text are offsets in a seekable file: nothing is unpacked or decoded.
  [[nodiscard]] bool is_seekable() const { return !decoder_ && file_->is_seekable(); }
  /// Whether the window reaches the end of the file.
  [[nodiscard]] bool is_final() const { return is_final_; }
  void consume(Count bytes) { consumed_ += bytes; }
  /// Estimates the number of items in the whole file, given that `count` items come before the
  /// position `bytes` in the window. Returns 0 if there is no basis for an estimate.
  [[nodiscard]] Count expected_total(Count count, Count bytes = 0) const;
  /// Sets the text that error messages put before a suggested encoding, such as "tagID=" in
  /// `encoding=tagID=latin1`.
  void set_encoding_prefix(std::string prefix) { encoding_prefix_ = std::move(prefix); }

  /// Extends the window with more of the file, which invalidates all views into it. `line` is the
  /// number of the window's first line, for messages.
  /// @throws LimitExceeded if the window already holds `kMaxRecord` bytes.
  void read_more(Count line);

  /// @throws DataError, naming `line`, if `text` could not be decoded.
  void require_text(std::string_view text, Count line) const;
  /// Throws a DataError that starts with the file and the line.
  [[noreturn]] void fail(Count line, std::string_view cause) const;

 private:
  bool append_bytes(Buffer<char>& to);
  void decode();

  std::unique_ptr<InputFile> file_;
  Context context_;
  std::string encoding_;
  std::string encoding_prefix_;
  std::unique_ptr<void, decltype(&iconv_close)> decoder_{nullptr, &iconv_close};
  Buffer<char> undecoded_;
  Buffer<char> text_;
  Count consumed_ = 0;
  /// The number of bytes that came before `text_` and have been discarded.
  Count dropped_ = 0;
  bool is_final_ = false;
};

inline bool is_line_end(char c) { return c == '\n' || c == '\r'; }

/// Removes the first line of `text`, with its LF, CRLF or CR, and returns it without them.
std::string_view take_line(std::string_view& text);

/// Cuts `text` at line ends into `parts` pieces of about equal size.
[[nodiscard]] std::vector<std::string_view> cut_at_lines(std::string_view text, Count parts);

}  // namespace cubesvd
