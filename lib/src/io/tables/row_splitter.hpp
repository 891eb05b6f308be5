#pragma once

#include <array>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "cubesvd/base/types.hpp"

namespace cubesvd {

/// Whether a spreadsheet would run `label` as a formula, or would once any apostrophes at its start
/// were taken off.
[[nodiscard]] bool needs_formula_guard(std::string_view label);

/// Cuts delimited text into rows of trimmed fields.
///
/// It reads RFC 4180, and two things that CSV libraries do not: a delimiter of several characters,
/// and a bare quote at the start of a field, as in `"Weird Al" Yankovic`. A field counts as quoted
/// only if it ends at its closing quote. `\"` is read as an escaped quote, as R writes it, where no
/// other reading fits. The delimiter " " stands for any run of spaces.
class RowSplitter {
 public:
  struct Row {
    /// The row's length with its line end. If it is the whole text, the row may be incomplete.
    Count bytes = 0;
    /// Line ends inside quotes.
    Count inner_lines = 0;
    /// A quote opens a field and nothing closes it. The fields are then incomplete.
    bool is_unclosed = false;
  };

  RowSplitter(std::string delimiter, bool has_quoting);

  /// Takes off the apostrophe that `csv_field` puts before a formula.
  void undo_formula_guards() { undoes_guards_ = true; }

  /// A row of another width is split again with backslashes as escapes. 0 turns that off.
  void expect_fields(Count count) { expected_fields_ = count; }

  /// Splits the first row of `text`.
  /// @param may_go_on whether more text can be read, should the row reach the end of `text`.
  Row split(std::string_view text, bool may_go_on = false);

  /// The fields of the last row. They point into the text, and are valid until the next `split`.
  [[nodiscard]] std::vector<std::string_view>& fields() { return fields_; }
  /// Whether some fields were unescaped, and so point into the splitter and not into the text.
  [[nodiscard]] bool has_rewritten_fields() const { return !unescaped_.empty(); }
  /// The number of fields up to the last that is not empty.
  [[nodiscard]] Count filled_width() const;
  [[nodiscard]] const std::string& delimiter() const { return delimiter_; }

 private:
  /// The fast path. Returns the row's length, or 0 if it needs `split_once`, as it does if it has a
  /// quote or is near the end of the text.
  Count split_unquoted(std::string_view text);
  Row split_once(std::string_view text, bool prefers_backslash);
  [[nodiscard]] bool ends_field(std::string_view rest) const;
  void skip_blanks(std::string_view& rest) const;
  bool take_quoted(std::string_view& rest, Row& row);
  bool take_backslashed(std::string_view& rest);
  void take_bare(std::string_view& rest);

  std::string delimiter_;
  bool has_quoting_;
  bool undoes_guards_ = false;
  Count expected_fields_ = 0;
  std::array<bool, 256> may_end_field_{};
  std::vector<std::string_view> fields_;
  /// Storage for the fields that had escaped quotes or line ends.
  std::deque<std::string> unescaped_;
};

}  // namespace cubesvd
