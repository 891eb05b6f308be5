#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cubesvd {

/// One trimmed UTF-8 field per column.
using Record = std::span<const std::string_view>;

/// Whether a row could be the header that the caller is after.
using HeaderTest = std::function<bool(Record)>;

/// Rows of text under named columns, wherever they come from.
class RecordSource {
 public:
  RecordSource() = default;
  RecordSource(const RecordSource&) = delete;
  RecordSource& operator=(const RecordSource&) = delete;
  virtual ~RecordSource() = default;

  /// For messages, such as a file's name.
  [[nodiscard]] virtual std::string name() const = 0;
  /// A column without a name has an empty one.
  [[nodiscard]] virtual const std::vector<std::string>& columns() const = 0;

  /// The next record, which is valid until the next call. It is empty at the end.
  [[nodiscard]] virtual Record next() = 0;
  /// Where the last record starts, such as "posts.csv:812".
  [[nodiscard]] virtual std::string where() const = 0;

  /// What "1,234" and "1.234" are taken to use, unless other numbers show otherwise.
  [[nodiscard]] virtual char decimal_mark() const { return '.'; }
  /// What the user should be told of the records so far.
  [[nodiscard]] virtual std::vector<std::string> notices() const { return {}; }
};

}  // namespace cubesvd
