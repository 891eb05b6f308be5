#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>

#include "cubesvd/io/input_options.hpp"
#include "io/columns/cells.hpp"

namespace cubesvd {

/// The currency of each column that has shown one, by the column's name in folded case.
using Currencies = std::map<std::string, std::string>;

/// Reads the numbers of one source, with a decimal point or a decimal comma.
///
/// "1,234" could have either a decimal comma or a thousands separator. Unless an earlier number
/// has shown the latter, it is read as the former, and `finish` fails unless the source's delimiter
/// or its other numbers bear that out.
class ValueParser {
 public:
  /// @param currencies is shared by all sources of one input, and is added to.
  ValueParser(const BatchSource& source, const InputOptions& options, Currencies& currencies);

  /// The value in a row of the last batch, whose `column` has this position in the source.
  /// Nothing if it is missing and may be.
  /// @throws DataError
  [[nodiscard]] std::optional<double> read(const Column& column, Count position, Count row);

  /// The values of some columns, row by row and on all threads. NaN stands for each cell that only
  /// `read` can tell.
  void read_plain(std::span<const Column> columns, std::span<double> values) const;

  /// The values of all rows, with NaN for nothing. Returns whether none is missing.
  bool read_all(const Column& column, Count position, std::span<double> values);

  /// @param expected the decimal mark to assume where the numbers show none.
  /// @throws DataError if a number was ambiguous.
  void finish(char expected) const;
  [[nodiscard]] bool saw_decimal_comma() const { return uses_[1].is_proven_decimal; }

 private:
  struct MarkUse {
    bool is_proven_decimal = false;
    /// A number such as "1,234.5" has shown it to separate thousands.
    bool is_proven_separator = false;
    /// The place and text of the first number in which it may separate thousands.
    std::string doubtful;
  };

  /// The value, if it is beyond doubt and shows nothing new of the marks. Else NaN.
  [[nodiscard]] double plain_value(const Column& column, Count row) const;
  std::optional<double> read_any(const Column& column, Count position, Count row);
  std::optional<double> read_number(std::string_view text, Count row);
  /// The amount in a text that has a currency, and else the text.
  std::string without_currency(std::string text, Count position, Count row);
  MarkUse& use_of(char mark) { return uses_[mark == ',' ? 1 : 0]; }

  const BatchSource& source_;
  const InputOptions& options_;
  Currencies& currencies_;
  /// Those of this source, by position, so that a name is not folded for each cell.
  std::map<Count, std::string> own_currencies_;
  std::array<MarkUse, 2> uses_;
  std::string scratch_;
};

/// Whether `text` is a number or an amount of money, under either decimal mark.
[[nodiscard]] bool looks_like_value(std::string_view text);

/// Whether `text` is empty or a usual way to write "no value", such as NaN, NA or NULL.
[[nodiscard]] bool is_missing_value(std::string_view text);

/// The cause and the cure, for a negative value among counts.
[[nodiscard]] std::string describe_negative(double value, std::string_view place = {});

/// The cause and the cure, for a value that is missing or is not a finite number.
[[nodiscard]] std::string describe_bad_value(std::string_view text, std::string_view place = {});

}  // namespace cubesvd
