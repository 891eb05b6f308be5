#include "analysis/outliers/residuals.hpp"

#include <numeric>

#include "analysis/quantile.hpp"
#include "base/parallel.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "decomp/objectives/counts.hpp"
#include "tensor/entry_order.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

constexpr double kClippedDeviations = 4;

// A winsorised standard deviation. It starts from the MAD, and is then repeatedly replaced by the
// root mean square of the residuals, each clipped to a few times the present estimate.
double robust_deviation(std::span<const double> residuals, std::span<const Count> entries) {
  constexpr int kRounds = 4;
  std::vector<double> magnitudes;
  for (const Count entry : entries) magnitudes.push_back(std::abs(residuals[entry]));
  double deviation = kDeviationsPerMad * median(magnitudes);
  for (int round = 0; round < kRounds && deviation > 0; ++round) {
    double squares = 0;
    for (const double size : magnitudes)
      squares += std::pow(std::min(size / deviation, kClippedDeviations), 2);
    deviation *= std::sqrt(squares / static_cast<double>(magnitudes.size()));
  }
  return deviation;
}

// Sets `scales` for these entries. They are split into bands of similar expected values, and each
// band gets its own deviation.
void fill_scales_by_band(std::span<Count> entries, std::span<const double> residuals,
                         std::span<const double> expected, double least, std::span<double> scales) {
  constexpr Count kLeastInBand = 200;
  constexpr Count kMostBands = 20;
  const double overall = robust_deviation(residuals, entries);
  const Count bands =
      expected.empty() ? 1 : std::clamp<Count>(entries.size() / kLeastInBand, 1, kMostBands);
  if (bands > 1)
    std::ranges::stable_sort(entries, {}, [&](Count entry) { return expected[entry]; });
  for (Count number = 0; number < bands; ++number) {
    const Range range = piece(entries.size(), number, bands);
    const auto band = entries.subspan(range.begin, range.size());
    const double deviation = std::max({robust_deviation(residuals, band), overall / 2, least});
    for (const Count entry : band) scales[entry] = deviation;
  }
}

// The lag-1 autocorrelation of the clipped residuals along the fibers, or 0 if pairs are too few.
double autocorrelation(const Runs& fibers, std::span<const Index> indices,
                       std::span<const double> residuals, std::span<const double> scales) {
  constexpr double kLeastPairs = 200;
  const auto clipped = [&](Count entry) {
    return std::clamp(residuals[entry] / scales[entry], -kClippedDeviations, kClippedDeviations);
  };
  double products = 0;
  double squares = 0;
  double pairs = 0;
  for (Count number = 0; number < fibers.size(); ++number) {
    const auto fiber = fibers[number];
    for (Count i = 1; i < fiber.size(); ++i) {
      if (indices[fiber[i]] != indices[fiber[i - 1]] + 1) continue;
      products += clipped(fiber[i]) * clipped(fiber[i - 1]);
      squares += std::pow(clipped(fiber[i]), 2);
      ++pairs;
    }
  }
  return pairs >= kLeastPairs && squares > 0 ? products / squares : 0;
}

}  // namespace

std::vector<double> residuals_of(const SparseTensor& x, std::span<const double> expected,
                                 bool are_counts) {
  std::vector<double> residuals(x.size());
  std::ranges::transform(x.values(), expected, residuals.begin(), [&](double value, double mean) {
    if (!are_counts) return value - mean;
    return std::copysign(std::sqrt(std::max(2 * half_deviance(value, mean), 0.0)), value - mean);
  });
  return residuals;
}

std::vector<double> residual_scales(const SparseTensor& x, std::span<const double> residuals,
                                    std::optional<Mode> unit_mode,
                                    std::span<const double> expected) {
  // Data without noise has residuals too, from a solver that stops early.
  constexpr double kSolverError = 1e-3;
  std::vector<std::vector<Count>> groups(unit_mode ? x.shape()[*unit_mode] : 1);
  for (Count entry = 0; entry < x.size(); ++entry)
    groups[unit_mode ? x.coordinates(*unit_mode)[entry] : 0].push_back(entry);
  std::vector<double> scales(x.size());
  for (std::vector<Count>& entries : groups) {
    if (entries.empty()) continue;
    const double size = expected.empty() ? 0 : robust_deviation(expected, entries);
    const double rounding = 1e-9 * largest_magnitude(residuals) + 1e-300;
    fill_scales_by_band(entries, residuals, expected, std::max(kSolverError * size, rounding),
                        scales);
  }
  return scales;
}

Neighbours neighbour_corrections(const SparseTensor& x, std::span<const double> residuals,
                                 std::span<const double> scales) {
  constexpr Count kReach = 2;
  constexpr double kLeastCorrelation = 0.3;
  // The weight of the neighbours stays below 1, so that a lasting fault does not cancel itself out.
  constexpr double kMostWeight = 0.9;
  Neighbours neighbours{std::vector(x.size(), 0.0), std::vector(x.size(), 0.0)};
  std::optional<Mode> along;
  double correlation = kLeastCorrelation;
  for (Mode mode = 0; mode < x.order(); ++mode) {
    const double own = autocorrelation(find_fibers(x, other_modes(x.order(), mode)),
                                       x.coordinates(mode), residuals, scales);
    if (own > correlation) {
      along = mode;
      correlation = own;
    }
  }
  if (!along) return neighbours;

  const Runs fibers = find_fibers(x, other_modes(x.order(), *along));
  const auto indices = x.coordinates(*along);
  std::vector<double> near;
  for (Count number = 0; number < fibers.size(); ++number) {
    const auto fiber = fibers[number];
    for (Count i = 0; i < fiber.size(); ++i) {
      near.clear();
      for (Count j = i - std::min(i, kReach); j <= i + kReach && j < fiber.size(); ++j) {
        const auto [first, last] = std::minmax(indices[fiber[i]], indices[fiber[j]]);
        if (j != i && last - first <= 2 * kReach) near.push_back(residuals[fiber[j]]);
      }
      // Pad with zeros, the residual that the model expects, so no single neighbour sets the
      // median.
      if (near.size() < 3) near.resize(3, 0.0);
      const double middle = median(near);
      for (double& residual : near) residual = std::abs(residual - middle);
      neighbours.residual[fiber[i]] = std::min(correlation, kMostWeight) * middle;
      neighbours.spread[fiber[i]] = median(near);
    }
  }
  return neighbours;
}

}  // namespace cubesvd
