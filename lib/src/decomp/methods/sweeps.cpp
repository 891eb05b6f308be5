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

double fit_for_loss(double loss) {
  // The square root would turn the rounding error of an exact model into a residual of 1e-6.
  constexpr double kRoundingError = 1e-12;
  if (!std::isfinite(loss)) throw NumericalError("the model has overflowed; lower the rank");
  return loss < kRoundingError ? 1 : 1 - std::sqrt(loss);
}

void require_valid(const Stopping& stopping) {
  if (stopping.sweep_limit() < 1) throw InvalidArgument("there must be at least one iteration");
  if (const double tolerance = stopping.tolerance.value_or(0); !(tolerance >= 0 && tolerance < 1))
    throw InvalidArgument(
        fmt::format("the tolerance must be from 0 to below 1, not {}", tolerance));
}

double usual_tolerance(const TensorOperator& x) {
  const double millions = static_cast<double>(x.entries()) / 1e6;
  return std::clamp(1e-4 * millions * millions, 1e-12, 1e-4);
}

Report run_sweeps(const TensorOperator& x, const Stopping& stopping, std::string_view title,
                  const Sweep& sweep, const Context& context, int least_sweeps) {
  const double tolerance = stopping.tolerance.value_or(usual_tolerance(x));
  Report report{.stop_reason = StopReason::max_sweeps};
  // The fit is a square root, which magnifies the rounding error of a small loss.
  constexpr double kFitRounding = 1e-15;
  int exact_sweeps = 0;
  while (!report.converged() && report.iterations < stopping.sweep_limit()) {
    context.checkpoint(fmt::format("{}, sweep {}", title, report.iterations + 1),
                       static_cast<double>(report.iterations) / stopping.sweep_limit());
    const double fit = sweep();
    if (fit == 1) {
      // A fit of 1 only says that the residual is under 1e-6. ALS converges linearly, so twice the
      // sweeps that it took to get there bring the residual to about 1e-12.
      ++exact_sweeps;
      if (2 * exact_sweeps > report.iterations || report.iterations + 1 == stopping.sweep_limit())
        report.stop_reason = StopReason::exact;
    } else if (tolerance > 0 && report.iterations + 1 >= least_sweeps) {
      const double change = std::abs(fit - report.fits.back());
      const double tolerated = tolerance * std::min(std::abs(fit), 1 - fit);
      const double rounding_error = kFitRounding / (1 - fit);
      if (change <= std::max(tolerated, rounding_error)) report.stop_reason = StopReason::tolerance;
    }
    report.fits.push_back(fit);
    ++report.iterations;
  }
  if (!report.converged())
    report.notices.push_back(
        fmt::format("the fit was still rising after {} sweeps; raise `iterations` to go on",
                    report.iterations));
  return report;
}

}  // namespace cubesvd
