#include "cubesvd/tasks/track.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/filters.hpp"
#include "cubesvd/data/text.hpp"
#include "tasks/value_units.hpp"

namespace cubesvd {
namespace {

// Labels are sorted as numbers or else as text, which would scramble "1/2/2024" or "March".
void require_sequence(const Vocabulary& labels) {
  if (labels.spec().period) return;
  const auto is_in_order = [&](const std::string& label) {
    return to_number(label) || is_iso_date(label);
  };
  const auto odd = std::ranges::find_if_not(labels.labels(), is_in_order);
  if (odd == labels.labels().end()) return;
  throw DataError(
      fmt::format("{} is neither a number nor an ISO date, so {} has no order to slide along; read "
                  "dates with `bin` and `time-format`",
                  in_quotes(*odd), labels.name()));
}

}  // namespace

Result<LabelledTracking> track(Dataset data, TrackOptions options, const Context& context) {
  require_valid(options.decomposition, data.schema().missing == Missing::ignore);
  const Mode over = options.over.in(data.modes());
  options.over = over;
  require_sequence(data.modes()[over]);
  data = as_sparse(std::move(data), context);
  auto [tracking, report] = track(data.sparse(), data.is_partial(), options, context);
  const ValueUnits units = value_units(data);
  for (auto& [cell, value, expected, score] : tracking.outliers) {
    value = units.to_user(cell, value);
    expected = units.to_user(cell, expected);
  }
  return {{data.modes(), over, std::move(options), std::move(tracking)}, std::move(report)};
}

}  // namespace cubesvd
