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
Matrix mean_cosines(const Decomposition& a, const Decomposition& b, std::span<const Mode> modes,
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

// For each mode, the `count` slices with the largest errors, each with its share of the total.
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
  constexpr double kDeviations = 3;
  constexpr double kSolverError = 1e-4;
  std::vector<double> fits(windows.size());
  std::ranges::transform(windows, fits.begin(), &Window::fit);
  const double median_fit = median(fits);
  for (double& fit : fits) fit = std::abs(fit - median_fit);
  const double mad = median(fits);
  const double threshold =
      median_fit - std::max(kDeviations * kDeviationsPerMad * mad, kSolverError * median_fit);
  for (Window& window : windows) window.fits_badly = window.fits_badly || window.fit < threshold;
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
    const SparseTensor part = window_at(first);
    const std::optional<SparseTensor> cleaned = outliers_.replace_outliers(part, first);
    auto [model, report] = decompose(*make_operator(cleaned ? *cleaned : part, is_partial_),
                                     method_, context_, warm_start(first));
    // Windows are comparable only under the same ridge, so the first choice is kept for the rest. A
    // window without missing cells cannot make that choice.
    if (is_partial_ && static_cast<double>(part.size()) < cells_in(part.shape()))
      method_.ridge = report.measures.ridge.value();
    if (!previous_ && report.converged()) overall.notices = report.notices;
    if (!report.converged()) overall.stop_reason = StopReason::max_sweeps;
    overall.iterations += report.iterations;

    Window window{first, part.size(), model.fit(), report.iterations};
    const Objective& objective = *method_for(method_, is_partial_).objective;
    const SliceLosses errors = objective.slice_losses(part, is_partial_, model, scale_);
    if (cleaned) {
      window.fit = objective.fit_for(part, std::reduce(errors[0].begin(), errors[0].end()), scale_);
      // The outliers hold over half of the window's sum of squares.
      window.fits_badly = norm(part.values()) > std::numbers::sqrt2 * norm(cleaned->values());
    }
    window.worst = largest_shares(errors, options_.listed);
    for (Scored& slice : window.worst[over_]) slice.index += first;
    for (Mode mode = 0; mode < x_.order(); ++mode)
      add_scaled(std::span(errors_[mode]).subspan(mode == over_ ? first : 0, errors[mode].size()),
                 1, errors[mode]);
    window.components = match_components(std::move(model));
    previous_first_ = first;
    return window;
  }

  [[nodiscard]] std::vector<OutlyingCell> outliers() const { return outliers_.replaced(); }
  [[nodiscard]] IndexLists worst() const { return largest_shares(errors_, options_.listed); }

 private:
  [[nodiscard]] SparseTensor window_at(Index first) const {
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

  // The previous window's factors, with the rows of the tracked mode rotated by the step. An index
  // that is in both windows keeps its row, and a new index takes the row of the index one window
  // earlier.
  [[nodiscard]] std::vector<Matrix> warm_start(Index first) const {
    if (!previous_) return {};
    std::vector<Matrix> factors(previous_->model.factors().begin(),
                                previous_->model.factors().end());
    Matrix& moved = factors[over_];
    std::ranges::rotate(moved.values(),
                        moved.row((first - previous_first_) % options_.window).begin());
    return factors;
  }

  // Matches the model's components to the previous window's, and measures how far each has drifted.
  std::vector<TrackedComponent> match_components(Decomposition model) {
    const Count count = std::ranges::min(select(model.ranks(), others_));
    Fitted now{std::move(model), all_modes(count)};
    if (!initial_) {
      initial_ = now;
      previous_ = now;
    }
    const Matrix to_previous = mean_cosines(previous_->model, now.model, others_, count);
    const Matrix to_start = mean_cosines(initial_->model, now.model, others_, count);
    now.columns = select(match_columns(to_previous), previous_->columns);
    constexpr double kRoundingError = 1e-12;
    const auto drift = [](double cosine) { return cosine > 1 - kRoundingError ? 0 : 1 - cosine; };
    std::vector<TrackedComponent> components;
    for (Count track = 0; track < now.columns.size(); ++track) {
      const Count column = now.columns[track];
      TrackedComponent& component = components.emplace_back(
          TrackedComponent{now.model.singular_values()[others_[0]][column],
                           drift(to_previous(previous_->columns[track], column)),
                           drift(to_start(track, column)), IndexLists(x_.order())});
      for (const Mode mode : others_)
        component.top[mode] = top_loadings(now.model.factor(mode), column, options_.listed);
    }
    previous_ = std::move(now);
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
  std::optional<Fitted> initial_;
  std::optional<Fitted> previous_;
  Index previous_first_ = 0;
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
  for (Count position = 0; position < last + options.step; position += options.step) {
    // The final window is moved back, so that it ends where the mode does.
    const Count first = std::min(position, last);
    context.checkpoint("windows", static_cast<double>(first) / static_cast<double>(last + 1));
    result.value.windows.push_back(tracker.fit(static_cast<Index>(first), result.report));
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
