#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/times/time_zone.hpp"

namespace cubesvd {

/// A format such as "%d/%m/%Y %H:%M". Each of its specifiers counts, or it is refused.
class TimePattern {
 public:
  /// @throws InvalidArgument if a specifier is unknown, or means nothing without another.
  explicit TimePattern(std::string_view pattern);

  struct Match {
    ClockTime time;
    /// What %Z found.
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
  void translate(std::string_view pattern, std::string& into);
  void require_whole() const;
  void fill_in(std::string& pattern);
  [[noreturn]] void refuse(std::string_view cause) const;

  std::string given_;
  std::string letters_;
  bool has_decimal_comma_ = false;
  /// It ends in a plain "Z", "UTC" or "GMT".
  bool is_in_utc_ = false;
  /// As the date library takes it, once for each way to write an offset.
  std::vector<std::string> variants_;
  /// Appended to each text, for the fields that the pattern leaves out.
  std::string filling_;
};

/// The usual patterns that `text` fits, for advice.
[[nodiscard]] std::vector<std::string> fitting_patterns(std::string_view text);

}  // namespace cubesvd
