#include "reports/pages/line_chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "reports/pages/html.hpp"

namespace cubesvd {
namespace {

// A longer series is drawn without dots.
constexpr Count kMostDots = 40;
// A longer series is drawn with a thinner line.
constexpr Count kMostPointsOfThickLine = 300;
// In pixels. This size fits a phone's screen with little shrinking.
constexpr Point kChartSize{390, 190};

// The smallest step of 1, 2 or 5 times a power of ten that is at least `rough`.
double round_tick_step(double rough) {
  const double power = std::pow(10, std::floor(std::log10(rough)));
  if (rough > 5 * power) return power * 10;
  if (rough > 2 * power) return power * 5;
  if (rough > power) return power * 2;
  return power;
}

// Maps values to pixels, with ticks at round numbers.
class Axis {
 public:
  void include(double value) {
    low_ = std::min(low_, value);
    high_ = std::max(high_, value);
    is_whole_ = is_whole_ && value == std::floor(value);
  }

  /// @param tick_spacing the least distance between ticks, in pixels, if more than two steps fit.
  /// @param ends_on_ticks widens the range to the next tick on each side.
  void lay_out(double first_pixel, double last_pixel, double tick_spacing, bool ends_on_ticks) {
    if (low_ > high_) include(0);
    if (high_ - low_ <= kTickTolerance * std::abs(high_))
      high_ = low_ + std::max(1.0, std::abs(low_));
    const double rough =
        (high_ - low_) / std::max(2.0, std::abs(last_pixel - first_pixel) / tick_spacing);
    step_ = round_tick_step(rough);
    if (is_whole_) step_ = std::max(step_, 1.0);
    if (ends_on_ticks) {
      low_ = step_ * std::floor(low_ / step_ + kTickTolerance);
      high_ = step_ * std::ceil(high_ / step_ - kTickTolerance);
    }
    pixels_ = {first_pixel, last_pixel};
  }

  [[nodiscard]] double pixel(double value) const {
    return std::lerp(pixels_[0], pixels_[1], (value - low_) / (high_ - low_));
  }

  [[nodiscard]] std::vector<double> ticks() const {
    std::vector<double> values;
    for (auto i = std::llround(std::ceil(low_ / step_ - kTickTolerance));
         static_cast<double>(i) <= high_ / step_ + kTickTolerance; ++i) {
      values.push_back(static_cast<double>(i) * step_);
    }
    return values;
  }

 private:
  /// Keeps rounding errors from adding or dropping a tick.
  static constexpr double kTickTolerance = 1e-9;

  double low_ = INFINITY;
  double high_ = -INFINITY;
  double step_ = 1;
  bool is_whole_ = true;
  std::array<double, 2> pixels_{};
};

std::string tick_text(double value) { return fmt::format("{:.10g}", value); }

std::string legend_of(const std::vector<Series>& series) {
  std::string keys;
  for (Count i = 0; i < series.size(); ++i) {
    if (series[i].name.empty()) continue;
    keys += fmt::format(R"(<span><i style="border-top:3px {} {}"></i>{}</span>)",
                        i >= kSeriesColours ? "dashed" : "solid", series_colour(i),
                        escape(series[i].name));
  }
  return keys.empty() ? "" : "<div class=\"legend\">" + keys + "</div>\n";
}

void draw_series(Svg& svg, const Series& series, Count number, const Axis& x, const Axis& y) {
  std::string steps;
  for (const Point& point : series.points) {
    const Point at{x.pixel(point.x), y.pixel(point.y)};
    steps += fmt::format("{}{:.1f} {:.1f}", steps.empty() ? 'M' : 'L', at.x, at.y);
    if (series.points.size() <= kMostDots) svg.dot(at, series_colour(number));
  }
  svg.path(steps, series_colour(number), series.points.size() > kMostPointsOfThickLine ? 1.3 : 2,
           number >= kSeriesColours);
}

}  // namespace

std::string LineChart::markup() const {
  Axis x;
  Axis y;
  if (y_from_zero) y.include(0);
  for (const Series& one : series) {
    for (const Point& point : one.points) {
      x.include(point.x);
      y.include(point.y);
    }
  }
  const auto texts_of = [](const Axis& axis) {
    std::vector<std::string> texts;
    std::ranges::transform(axis.ticks(), std::back_inserter(texts), tick_text);
    return texts;
  };
  constexpr double kTopMargin = 10;
  constexpr double kBottomMargin = 26;
  constexpr double kYTickSpacing = 32;
  constexpr double kTrialXTickSpacing = 50;
  const double bottom = kChartSize.y - kBottomMargin;
  y.lay_out(bottom, kTopMargin, kYTickSpacing, true);
  // The x axis is laid out twice, since its margins and spacing depend on the width of its ticks.
  x.lay_out(0, kChartSize.x, kTrialXTickSpacing, false);
  // If the labels are too long for ticks, their positions are shown instead.
  const bool has_labels = !x_labels.empty() && text_width(x_labels) < kChartSize.x / 2.5;
  const double tick_width = text_width(has_labels ? x_labels : texts_of(x));
  const double left = std::max(10 + text_width(texts_of(y)), tick_width / 2);
  const double right = kChartSize.x - 6 - tick_width / 2;
  x.lay_out(left, right, std::max(40.0, tick_width + 12), false);

  Svg drawing(kChartSize.x, kChartSize.y);
  for (const double tick : y.ticks()) {
    drawing.line({left, y.pixel(tick)}, {right, y.pixel(tick)},
                 tick == 0 ? Svg::kMuted : Svg::kGrid);
    drawing.text({left - 8, y.pixel(tick)}, tick_text(tick), "end");
  }
  for (const double tick : x.ticks()) {
    const auto place = static_cast<Count>(std::max(tick, 0.0));
    if (has_labels && place >= x_labels.size()) continue;
    drawing.line({x.pixel(tick), bottom}, {x.pixel(tick), bottom + 5}, Svg::kMuted);
    drawing.text({x.pixel(tick), bottom + 15}, has_labels ? x_labels[place] : tick_text(tick),
                 "middle");
  }
  for (Count i = 0; i < series.size(); ++i) draw_series(drawing, series[i], i, x, y);
  return axis_title(y_title) + drawing.markup() +
         axis_title(x_title + (has_labels || x_labels.empty() ? "" : ", by position from 0")) +
         legend_of(series);
}

}  // namespace cubesvd
