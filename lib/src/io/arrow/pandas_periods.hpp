#pragma once

#include <optional>
#include <string>

#include "io/arrow/abi.hpp"

// pandas hands its periods to Arrow as counts from 1970, and their frequency as metadata.
namespace cubesvd {

/// The frequency, such as "M" or "Q-DEC". Nothing unless the column holds periods.
[[nodiscard]] std::optional<std::string> period_frequency(const ArrowSchema& type);

/// The period as pandas prints it, such as "2024-01" or "2024Q1".
/// @throws DataError if the frequency is not known, or the period is far outside the calendar.
[[nodiscard]] std::string period_text(std::int64_t ordinal, std::string_view frequency);

}  // namespace cubesvd
