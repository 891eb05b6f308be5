#include "data/spelling.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cubesvd/data/text.hpp"

namespace cubesvd {
namespace {

// The edit distance in bytes, where an edit is an insertion, a deletion, a substitution or a swap
// of neighbours. Once the distance exceeds `limit`, the result is just some value above `limit`.
Count edit_distance(std::string_view a, std::string_view b, Count limit) {
  std::vector<Count> before(b.size() + 1);
  std::vector<Count> last(b.size() + 1);
  std::vector<Count> row(b.size() + 1);
  std::iota(last.begin(), last.end(), Count{0});
  for (Count i = 1; i <= a.size(); ++i) {
    row[0] = i;
    for (Count j = 1; j <= b.size(); ++j) {
      row[j] =
          std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], before[j - 2] + 1);
      }
    }
    if (std::ranges::min(row) > limit) return limit + 1;
    before.swap(last);
    last.swap(row);
  }
  return last.back();
}

}  // namespace

std::optional<double> exact_number(std::string_view label) {
  const std::optional<double> number = to_number(label);
  return number && std::abs(*number) < 0x1p53 ? number : std::nullopt;
}

std::vector<Index> nearest_spellings(std::span<const std::string> labels, std::string_view typed) {
  constexpr Count kMostSuggestions = 3;
  constexpr Count kLongestTyped = 200;
  if (typed.size() > kLongestTyped || !is_utf8(typed)) return {};
  // A numeric id is one digit away from many others, so suggest only an equal number, as 1.0 for 1.
  if (const auto number = exact_number(typed)) {
    const auto same = std::ranges::find(labels, number, exact_number);
    if (same == labels.end()) return {};
    return std::vector{static_cast<Index>(same - labels.begin())};
  }
  if (to_number(typed)) return {};
  const std::string wanted = fold_case(typed);
  // Allow one edit for every three bytes. The limit then drops to the best distance so far.
  Count limit = std::clamp<Count>(wanted.size() / 3, 1, 3);
  std::vector<Index> nearest;
  for (Index i = 0; i < labels.size(); ++i) {
    const auto [shorter, longer] = std::minmax({labels[i].size(), wanted.size()});
    if (longer - shorter > limit) continue;
    const Count distance = edit_distance(wanted, fold_case(labels[i]), limit);
    if (distance < limit) nearest.clear();
    limit = std::min(limit, distance);
    if (distance == limit && nearest.size() < kMostSuggestions) nearest.push_back(i);
  }
  return nearest;
}

}  // namespace cubesvd
