#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>

#include "cubesvd/io/input_options.hpp"
#include "io/columns/cells.hpp"

namespace cubesvd {

/// The currency of each column that has shown one, by the column's case-folded name.
using Currencies = std::map<std::string, std::string>;

/// Reads the numbers of one source, with a decimal point or a decimal comma.
///
/// The comma of "1,234" could be a decimal mark or a thousands separator. It is read as a decimal
/// mark, unless an earlier number has shown that commas separate thousands. `finish` fails unless
/// the source's delimiter or its other numbers confirm that guess.
class ValueParser {
 public:
  /// @param currencies is shared by all sources of one input. The parser adds to it.
  ValueParser(const BatchSource& source, const InputOptions& options, Currencies& currencies);

  /// The value in a row of the last batch. `position` is that of `column` in the source. Returns
  /// nothing if the value is missing and the options allow that.
  /// @throws DataError
  [[nodiscard]] std::optional<double> read(const Column& column, Count position, Count row);

  /// The fast path: parses `columns` in parallel into `values`, in row-major order. A cell that
  /// needs the full treatment of `read` is left as NaN.
  void read_plain(std::span<const Column> columns, std::span<double> values) const;

  /// Parses a whole column, with NaN for a missing value. Returns true if none is missing.
  bool read_all(const Column& column, Count position, std::span<double> values);

  /// @param expected the decimal mark to assume where the numbers show none.
  /// @throws DataError if a number was ambiguous.
  void finish(char usual_mark) const;
  [[nodiscard]] bool saw_decimal_comma() const { return uses_[kComma].is_proven_decimal; }

 private:
  /// The indices of `uses_`.
  static constexpr Count kPoint = 0;
  static constexpr Count kComma = 1;

  /// What the numbers so far have shown about the point, or about the comma.
  struct MarkUse {
    bool is_proven_decimal = false;
    /// A number such as "1,234.5" has shown it to separate thousands.
    bool is_proven_separator = false;
    /// The location and text of the first number, such as "1,234", that allows both readings.
    std::string first_ambiguous;
  };

  /// The value, if it is unambiguous and would not change `uses_`. Otherwise NaN.
  [[nodiscard]] double plain_value(const Column& column, Count row) const;
  std::optional<double> read_any(const Column& column, Count position, Count row);
  std::optional<double> read_number(std::string_view text, Count row);
  /// Strips the currency from `text`, if it has one.
  /// @throws DataError if the column has shown another currency before.
  std::string without_currency(std::string text, Count position, Count row);
  MarkUse& use_of(char mark) { return uses_[mark == ',' ? kComma : kPoint]; }

  const BatchSource& source_;
  const InputOptions& options_;
  Currencies& currencies_;
  /// A cache of `currencies_` by column position, which saves case-folding a name for each cell.
  std::map<Count, std::string> own_currencies_;
  std::array<MarkUse, 2> uses_;
  std::string scratch_;
};

/// Whether `text` is a number or an amount of money, under either decimal mark.
[[nodiscard]] bool looks_like_value(std::string_view text);

/// Whether `text` is empty or a usual way to write "no value", such as NaN, NA or NULL.
[[nodiscard]] bool is_missing_value(std::string_view text);

/// The message for a negative value among counts, with what to do about it.
[[nodiscard]] std::string describe_negative(double value, std::string_view place = {});

/// The message for a value that is missing or is not a finite number, with what to do about it.
[[nodiscard]] std::string describe_bad_value(std::string_view text, std::string_view place = {});

}  // namespace cubesvd
