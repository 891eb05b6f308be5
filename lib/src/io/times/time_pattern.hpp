#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/times/time_zone.hpp"

namespace cubesvd {

/// A strptime format such as "%d/%m/%Y %H:%M". A format is refused if any of its specifiers would
/// be ignored.
class TimePattern {
 public:
  /// @throws InvalidArgument if a specifier is unknown, or means nothing without another.
  explicit TimePattern(std::string_view pattern);

  struct Match {
    ClockTime time;
    /// The zone name or abbreviation that %Z matched.
    std::string zone;
  };
  /// Nothing if `text` does not fit.
  [[nodiscard]] std::optional<Match> match(std::string_view text) const;

  [[nodiscard]] const std::string& text() const { return given_; }
  /// Whether it has any of these specifiers, such as "YyGg" for a year.
  [[nodiscard]] bool has(std::string_view letters) const {
    return letters_.find_first_of(letters) != std::string::npos;
  }

 private:
  /// Appends `pattern` to `into` in the date library's syntax, and records its specifiers.
  void translate(std::string_view pattern, std::string& into);
  void require_complete_fields() const;
  void add_default_fields(std::string& pattern);
  [[noreturn]] void refuse(std::string_view cause) const;

  std::string given_;
  /// The letters of the specifiers, after synonyms such as %F have been expanded.
  std::string letters_;
  bool has_decimal_comma_ = false;
  /// The pattern ends in a literal "Z", "UTC" or "GMT".
  bool is_in_utc_ = false;
  /// The pattern in the date library's syntax, with one variant for each way to write an offset.
  std::vector<std::string> variants_;
  /// Values for the fields that the pattern leaves out, such as "|1". They are appended to each
  /// text.
  std::string default_fields_;
};

/// The common patterns that `text` fits, for inferring a format or for suggesting one.
[[nodiscard]] std::vector<std::string> fitting_patterns(std::string_view text);

}  // namespace cubesvd
