#include "analysis/window_outliers.hpp"

#include <algorithm>
#include <cmath>

#include "cubesvd/linalg/vector.hpp"

namespace cubesvd {

std::optional<SparseTensor> WindowOutliers::replace_outliers(const SparseTensor& window,
                                                             Index first) {
  constexpr double kLargeShareOfSquares = 0.1;
  constexpr double kLeastScore = 10;
  constexpr Count kMostSuspects = 1000;
  // With fewer entries, the expected values cannot be estimated.
  constexpr Count kLeastEntries = 100;
  const double large = std::sqrt(kLargeShareOfSquares) * norm(window.values());
  if (x_.size() < kLeastEntries || largest_magnitude(window.values()) <= large) return std::nullopt;
  if (!suspects_) {
    suspects_.emplace();
    const OutlierOptions options{{.seed = seed_}, kMostSuspects};
    for (const OutlyingCell& one : find_outliers(x_, is_partial_, options, context_).value.cells) {
      if (one.score >= kLeastScore) suspects_->emplace(one.cell, one);
    }
  }

  Entries entries = window.entries();
  Shape cell(window.order());
  for (Count entry = 0; entry < entries.size(); ++entry) {
    if (std::abs(entries.values[entry]) <= large) continue;
    entries.read_cell(entry, cell);
    cell[over_] += first;
    const auto found = suspects_->find(cell);
    if (found == suspects_->end() ||
        std::abs(found->second.value - found->second.expected) <= large)
      continue;
    // A positive value may be a count, so its replacement must not be negative.
    entries.values[entry] =
        found->second.value > 0 ? std::max(found->second.expected, 0.0) : found->second.expected;
    replaced_.insert(*found);
  }
  if (entries == window.entries() || norm(entries.values) == 0) return std::nullopt;
  return SparseTensor(window.shape(), std::move(entries), context_);
}

std::vector<OutlyingCell> WindowOutliers::replaced() const {
  std::vector<OutlyingCell> cells;
  cells.reserve(replaced_.size());
  for (const auto& [cell, outlier] : replaced_) cells.push_back(outlier);
  std::ranges::stable_sort(cells, std::greater{}, &OutlyingCell::score);
  return cells;
}

}  // namespace cubesvd
