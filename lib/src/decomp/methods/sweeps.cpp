#include "decomp/methods/sweeps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cubesvd/base/error.hpp"

namespace cubesvd {

double scale_of(const TensorOperator& x) {
  const double norm = x.norm();
  if (!std::isfinite(norm)) throw DataError("the tensor's norm is not finite; scale the values");
  return norm > 0 ? norm : 1;
}

double fit_for_loss(double lost) {
  // The square root would turn the rounding error of an exact model into a residual of 1e-6.
  constexpr double kRoundingError = 1e-12;
  if (!std::isfinite(lost)) throw NumericalError("the model has overflowed; lower the rank");
  return lost < kRoundingError ? 1 : 1 - std::sqrt(lost);
}

void require_valid(const Stopping& stopping) {
  if (stopping.sweep_limit() < 1) throw InvalidArgument("there must be at least one iteration");
  if (const double tolerance = stopping.tolerance.value_or(0); !(tolerance >= 0 && tolerance < 1))
    throw InvalidArgument(
        fmt::format("the tolerance must be from 0 to below 1, not {}", tolerance));
}

Report run_sweeps(const TensorOperator& x, const Stopping& stopping, std::string_view title,
                  const Sweep& sweep, const Context& context) {
  constexpr double kFitRounding = 1e-9;
  const double millions = static_cast<double>(x.entries()) / 1e6;
  const double tolerance =
      stopping.tolerance.value_or(std::clamp(1e-4 * millions * millions, 1e-12, 1e-4));
  Report report{.stop_reason = StopReason::max_sweeps};
  int exact_sweeps = 0;
  while (report.stop_reason == StopReason::max_sweeps &&
         report.iterations < stopping.sweep_limit()) {
    context.checkpoint(fmt::format("{}, sweep {}", title, report.iterations + 1),
                       static_cast<double>(report.iterations) / stopping.sweep_limit());
    const auto [reached, is_undone] =
        sweep(report.fits.empty() ? std::nullopt : std::optional(report.fits.back()));
    const double fit = is_undone ? report.fits.back() : reached;
    const double least_change = tolerance * std::clamp(fit, 0.0, 1 - fit);
    if (is_undone && fit < 1 && fit - reached > std::max(least_change, kFitRounding)) {
      report.stop_reason = StopReason::stalled;
    } else if (fit == 1) {
      // A fit of 1 only says that the residual is under 1e-6. ALS converges linearly, so twice the
      // sweeps that it took to get there bring the residual to about 1e-12.
      if (2 * ++exact_sweeps > report.iterations || report.iterations + 1 == stopping.sweep_limit())
        report.stop_reason = StopReason::exact;
    } else if (tolerance > 0 && report.iterations > 0 && fit - report.fits.back() <= least_change) {
      report.stop_reason = StopReason::tolerance;
    }
    report.fits.push_back(fit);
    ++report.iterations;
  }
  if (report.stop_reason == StopReason::stalled)
    report.notices.push_back(
        fmt::format("sweep {} lowered the fit and was undone, so the model has not converged; a "
                    "lower `rank` may",
                    report.iterations));
  if (report.stop_reason == StopReason::max_sweeps)
    report.notices.push_back(
        fmt::format("the fit was still rising after {} sweeps; raise `iterations` to go on",
                    report.iterations));
  return report;
}

}  // namespace cubesvd
