#pragma once

#include <array>
#include <string>
#include <string_view>

#include "cubesvd/data/vocabulary.hpp"

namespace cubesvd {

/// The type that a column had in its source. Labels are always text, and this lets a front end give
/// them back as they came.
struct LabelType {
  enum class Kind {
    /// The source has no types, as CSV has none.
    unknown,
    text,
    integer,
    real,
    decimal,
    boolean,
    date,
    time,
    /// A span of the calendar, as pandas has them.
    period,
    /// A type that cannot be read.
    other,
  };

  Kind kind = Kind::unknown;
  /// The zone of a time, if it has one, the frequency of a period, or "float32" for such a real.
  std::string detail;
  /// The labels are categories with an order of their own, such as low, medium, high.
  bool is_ordered = false;

  bool operator==(const LabelType&) const = default;
};

inline constexpr std::array<std::string_view, 10> kLabelKindNames{
    "unknown", "text", "integer", "real", "decimal", "boolean", "date", "time", "period", "other"};

/// `recorded`, as it suits these labels. Those of unknown type are integers if each is spelled as
/// one, and else text.
[[nodiscard]] LabelType type_of_labels(const Vocabulary& labels, LabelType recorded = {});

}  // namespace cubesvd
