#pragma once

#include <array>
#include <string>
#include <string_view>

#include "cubesvd/data/vocabulary.hpp"

namespace cubesvd {

/// The type that a column had in its source. Labels are always stored as text, so a front end needs
/// this to return them in their original type.
struct LabelType {
  enum class Kind {
    /// The source is untyped, such as CSV.
    unknown,
    text,
    integer,
    real,
    decimal,
    boolean,
    date,
    time,
    /// A calendar period, such as a pandas `Period`.
    period,
    /// A type that cannot be read.
    other,
  };

  Kind kind = Kind::unknown;
  /// For `time`, the time zone if there is one. For `period`, the frequency. For `real`, "float32"
  /// if the source had single precision.
  std::string detail;
  /// The labels are categories with an order of their own, such as low, medium, high.
  bool is_ordered = false;

  bool operator==(const LabelType&) const = default;
};

inline constexpr std::array<std::string_view, 10> kLabelKindNames{
    "unknown", "text", "integer", "real", "decimal", "boolean", "date", "time", "period", "other"};

/// The `recorded` type, checked against the labels. An unknown or integer type becomes `integer` if
/// every label is spelled as an integer, and `text` otherwise. Other types are unchanged.
[[nodiscard]] LabelType type_of_labels(const Vocabulary& labels, LabelType recorded = {});

}  // namespace cubesvd
