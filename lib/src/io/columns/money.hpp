#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cubesvd {

struct Money {
  /// As it was written, such as "$", "US$", "EUR" or "kr".
  std::string currency;
  /// The rest, which may yet turn out to be no number.
  std::string amount;
};

/// Splits a text such as "$1,200.50", "(45 €)" or "-CHF 3". The "$ -" of accounting is 0. Nothing
/// unless there is one currency, before the digits or after them.
[[nodiscard]] std::optional<Money> split_money(std::string_view text);

}  // namespace cubesvd
