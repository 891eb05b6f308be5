#include "cubesvd/analysis/tracking.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "analysis/quantile.hpp"
#include "analysis/window_outliers.hpp"
#include "base/parallel.hpp"
#include "cubesvd/analysis/components.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/base/stopwatch.hpp"
#include "cubesvd/linalg/blas.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "decomp/forms/factors.hpp"
#include "tensor/entry_order.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

// A window's model, and which of its columns each tracked component is.
struct Fitted {
  Decomposition model;
  std::vector<Count> columns;
};

// The cosine of each column of `a` with each of `b`, as a mean of magnitudes over `modes`.
Matrix likeness(const Decomposition& a, const Decomposition& b, std::span<const Mode> modes,
                Count count) {
  Matrix mean(count, count);
  for (const Mode mode : modes) {
    const Matrix cosines = column_cosines(a.factor(mode), b.factor(mode));
    for (Count r = 0; r < count; ++r) {
      for (Count s = 0; s < count; ++s)
        mean(r, s) += cosines(r, s) / static_cast<double>(modes.size());
    }
  }
  return mean;
}

IndexLists largest_shares(const std::vector<std::vector<double>>& errors, Count count) {
  constexpr double kRoundingError = 1e-12;
  IndexLists lists;
  for (const auto& own : errors) {
    Ranking& worst = lists.emplace_back(top_scores(own, count));
    std::erase_if(worst, [](const Scored& slice) { return slice.score < kRoundingError; });
    const double sum = std::accumulate(own.begin(), own.end(), 0.0);
    for (Scored& slice : worst) slice.score /= sum;
  }
  return lists;
}

void mark_bad_fits(std::vector<Window>& windows) {
  constexpr double kSolverError = 1e-4;
  std::vector<double> fits(windows.size());
  std::ranges::transform(windows, fits.begin(), &Window::fit);
  const double usual = median(fits);
  for (double& fit : fits) fit = std::abs(fit - usual);
  const double bar = usual - std::max(3 * kDeviationsPerMad * median(fits), kSolverError * usual);
  for (Window& window : windows) window.fits_badly = window.fits_badly || window.fit < bar;
}

class Tracker {
 public:
  Tracker(const SparseTensor& x, bool is_partial, const TrackOptions& options,
          const Context& context)
      : x_(x),
        is_partial_(is_partial),
        options_(options),
        context_{context.threads, context.memory_limit, context.stop},
        over_(options.over.position()),
        others_(other_modes(x.order(), over_)),
        order_(sort_entries(x.entries(), x.shape(), {&over_, 1})),
        scale_(norm(x.values())),
        method_(options.decomposition),
        outliers_(x, is_partial, over_, options.decomposition.seed, context_) {
    for (const Index size : x.shape()) errors_.emplace_back(size, 0.0);
    if (scale_ == 0) scale_ = 1;
  }

  Window fit(Index first, Report& overall) {
    const SparseTensor part = cut(first);
    const std::optional<SparseTensor> tamed = outliers_.tame(part, first);
    auto [model, report] = decompose(*make_operator(tamed ? *tamed : part, is_partial_), method_,
                                     context_, warm_start(first));
    // Windows are comparable only under one penalty, which one without gaps cannot choose.
    if (is_partial_ && static_cast<double>(part.size()) < cells_in(part.shape()))
      method_.ridge = report.measures.ridge.value();
    if (!last_ && report.converged()) overall.notices = report.notices;
    if (!report.converged()) overall.stop_reason = StopReason::max_sweeps;
    overall.iterations += report.iterations;

    Window window{first, part.size(), model.fit(), report.iterations};
    const Objective& objective = *method_for(method_, is_partial_).objective;
    const SliceLosses errors = objective.slice_losses(part, is_partial_, model, scale_);
    if (tamed) {
      window.fit = objective.fit_for(part, std::reduce(errors[0].begin(), errors[0].end()), scale_);
      window.fits_badly = norm(part.values()) > std::numbers::sqrt2 * norm(tamed->values());
    }
    window.worst = largest_shares(errors, options_.listed);
    for (Scored& slice : window.worst[over_]) slice.index += first;
    for (Mode mode = 0; mode < x_.order(); ++mode)
      add_scaled(std::span(errors_[mode]).subspan(mode == over_ ? first : 0, errors[mode].size()),
                 1, errors[mode]);
    window.components = follow(std::move(model));
    last_first_ = first;
    return window;
  }

  [[nodiscard]] std::vector<OutlyingCell> outliers() const { return outliers_.tamed(); }
  [[nodiscard]] IndexLists worst() const { return largest_shares(errors_, options_.listed); }

 private:
  [[nodiscard]] SparseTensor cut(Index first) const {
    const auto place = [&](Index index) {
      return std::ranges::lower_bound(order_, index, {},
                                      [&](Count entry) { return x_.coordinates(over_)[entry]; });
    };
    const std::span<const Count> inside(place(first), place(first + options_.window));
    Entries entries;
    for (Mode mode = 0; mode < x_.order(); ++mode)
      entries.coordinates.push_back(gather(x_.coordinates(mode), inside));
    for (Index& index : entries.coordinates[over_]) index -= first;
    entries.values = gather(x_.values(), inside);
    Shape shape = x_.shape();
    shape[over_] = options_.window;
    return {std::move(shape), std::move(entries), context_};
  }

  // The rows that stay keep their values, and a new row starts as the one a window before it.
  [[nodiscard]] std::vector<Matrix> warm_start(Index first) const {
    if (!last_) return {};
    std::vector<Matrix> factors(last_->model.factors().begin(), last_->model.factors().end());
    Matrix& moved = factors[over_];
    std::ranges::rotate(moved.values(), moved.row((first - last_first_) % options_.window).begin());
    return factors;
  }

  std::vector<TrackedComponent> follow(Decomposition model) {
    const Count count = std::ranges::min(select(model.ranks(), others_));
    Fitted now{std::move(model), all_modes(count)};
    if (!start_) last_ = start_ = now;
    const Matrix to_last = likeness(last_->model, now.model, others_, count);
    const Matrix to_start = likeness(start_->model, now.model, others_, count);
    now.columns = select(match_columns(to_last), last_->columns);
    const auto drift = [](double alike) { return alike > 1 - 1e-12 ? 0 : 1 - alike; };
    std::vector<TrackedComponent> components;
    for (Count track = 0; const Count column : now.columns) {
      TrackedComponent& component = components.emplace_back(
          TrackedComponent{now.model.singular_values()[others_[0]][column],
                           drift(to_last(last_->columns[track], column)),
                           drift(to_start(track, column)), IndexLists(x_.order())});
      for (const Mode mode : others_)
        component.top[mode] = top_loadings(now.model.factor(mode), column, options_.listed);
      ++track;
    }
    last_ = std::move(now);
    return components;
  }

  const SparseTensor& x_;
  bool is_partial_;
  const TrackOptions& options_;
  Context context_;
  Mode over_;
  std::vector<Mode> others_;
  Buffer<Count> order_;
  double scale_;
  DecomposeOptions method_;
  WindowOutliers outliers_;
  std::vector<std::vector<double>> errors_;
  std::optional<Fitted> start_;
  std::optional<Fitted> last_;
  Index last_first_ = 0;
};

}  // namespace

Result<Tracking> track(const SparseTensor& x, bool is_partial, const TrackOptions& options,
                       const Context& context) {
  const Stopwatch stopwatch;
  require_mode(x.shape(), options.over.position());
  const Index size = x.shape()[options.over.position()];
  if (options.window < 1 || options.window > size || options.step < 1)
    throw InvalidArgument(fmt::format(
        "the window must be from 1 to {}, the size of its mode, and the step at least 1", size));
  if (options.decomposition.ranks.empty()) throw InvalidArgument("tracking needs a rank");
  const ThreadScope threads(context);
  Tracker tracker(x, is_partial, options, context);
  Result<Tracking> result{{}, {.stop_reason = StopReason::tolerance}};
  const Count last = size - options.window;
  for (Count first = 0; first < last + options.step; first += options.step) {
    context.checkpoint("windows",
                       static_cast<double>(std::min(first, last)) / static_cast<double>(last + 1));
    result.value.windows.push_back(
        tracker.fit(static_cast<Index>(std::min(first, last)), result.report));
  }
  mark_bad_fits(result.value.windows);
  result.value.worst = tracker.worst();
  result.value.outliers = tracker.outliers();
  if (!result.report.converged())
    result.report.notices.emplace_back(
        "in some windows the fit was still rising; raise `iterations` to go on");
  result.report.seconds = stopwatch.seconds();
  return result;
}

}  // namespace cubesvd
