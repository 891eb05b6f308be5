#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cubesvd {

struct Money {
  /// As it was written, such as "$", "US$", "EUR" or "kr".
  std::string currency;
  /// The text without the currency. It has not been checked to be a number.
  std::string amount;
};

/// Splits a text such as "$1,200.50", "(45 €)" or "-CHF 3". The "$ -" of accounting is 0. Returns
/// nothing unless there is exactly one currency, before the digits or after them.
[[nodiscard]] std::optional<Money> split_money(std::string_view text);

}  // namespace cubesvd
