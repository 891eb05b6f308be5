#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "cubesvd/base/types.hpp"

// All text in the library is UTF-8.
namespace cubesvd {

[[nodiscard]] bool is_utf8(std::string_view text);

/// Removes the white space at either end, including no-break and zero-width spaces.
[[nodiscard]] std::string_view trim(std::string_view text);

/// Whether a cell holds no label: it is blank, or the \N that database dumps write for NULL.
[[nodiscard]] inline bool is_missing_label(std::string_view cell) {
  return trim(cell).empty() || trim(cell) == "\\N";
}

/// Trimmed and in NFC: the form in which labels are stored.
/// @throws DataError if `text` is not UTF-8.
[[nodiscard]] std::string normalize_label(std::string_view text);

/// Like `normalize_label`, but also case-folded: texts that differ only in case give one result.
[[nodiscard]] std::string fold_case(std::string_view text);

/// The value of `text`, if all of it is a decimal number, "nan" or "inf".
[[nodiscard]] std::optional<double> to_number(std::string_view text);

[[nodiscard]] bool is_finite_number(std::string_view text);

/// Whether `text` starts like "2010-03", so that such texts sort by time.
[[nodiscard]] bool is_iso_date(std::string_view text);

/// Replaces each escape such as "%2B" by its byte. A "%" without two hex digits stays as it is.
[[nodiscard]] std::string percent_decoded(std::string_view text);

/// Safe for a terminal: control characters and invalid bytes become escapes such as `\x1b`.
[[nodiscard]] std::string printable(std::string_view text);

/// The number of terminal columns that printable text occupies.
[[nodiscard]] Count display_width(std::string_view text);

/// For a message: printable, cut if it is long, and in quotes.
[[nodiscard]] std::string in_quotes(std::string_view text);

/// A count with its noun: "1 row", "2 rows". Give `many` if the plural is not `one` + "s".
[[nodiscard]] std::string counted(Count count, std::string_view one, std::string_view many = {});

}  // namespace cubesvd
