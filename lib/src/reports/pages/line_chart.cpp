#include "reports/pages/line_chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "cubesvd/data/text.hpp"

namespace cubesvd {
namespace {

constexpr Count kMostDots = 40;
constexpr Count kLegendColumns = 18;

// Maps values to pixels, with ticks at round numbers.
class Axis {
 public:
  void include(double value) {
    low_ = std::min(low_, value);
    high_ = std::max(high_, value);
    is_whole_ = is_whole_ && value == std::floor(value);
  }

  void lay_out(double first_pixel, double last_pixel, double tick_spacing, bool ends_on_ticks) {
    if (low_ > high_) include(0);
    if (high_ - low_ <= 1e-9 * std::abs(high_)) high_ = low_ + std::max(1.0, std::abs(low_));
    const double rough =
        (high_ - low_) / std::max(2.0, std::abs(last_pixel - first_pixel) / tick_spacing);
    const double power = std::pow(10, std::floor(std::log10(rough)));
    step_ = power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : rough > power ? 2 : 1);
    if (is_whole_) step_ = std::max(step_, 1.0);
    if (ends_on_ticks) {
      low_ = step_ * std::floor(low_ / step_ + 1e-9);
      high_ = step_ * std::ceil(high_ / step_ - 1e-9);
    }
    pixels_ = {first_pixel, last_pixel};
  }

  [[nodiscard]] double pixel(double value) const {
    return std::lerp(pixels_[0], pixels_[1], (value - low_) / (high_ - low_));
  }

  [[nodiscard]] std::vector<double> ticks() const {
    std::vector<double> values;
    for (auto i = std::llround(std::ceil(low_ / step_ - 1e-9));
         static_cast<double>(i) <= high_ / step_ + 1e-9; ++i) {
      values.push_back(static_cast<double>(i) * step_);
    }
    return values;
  }

 private:
  double low_ = INFINITY;
  double high_ = -INFINITY;
  double step_ = 1;
  bool is_whole_ = true;
  std::array<double, 2> pixels_{};
};

std::string tick_text(double value) { return fmt::format("{:.10g}", value); }

double widest(const std::vector<std::string>& texts) { return text_width(texts, kLegendColumns); }

void draw_series(Svg& svg, const Series& series, Count number, const Axis& x, const Axis& y) {
  std::string steps;
  for (const Point& point : series.points) {
    const Point at{x.pixel(point.x), y.pixel(point.y)};
    steps += fmt::format("{}{:.1f} {:.1f}", steps.empty() ? 'M' : 'L', at.x, at.y);
    if (series.points.size() <= kMostDots) svg.dot(at, series_colour(number));
  }
  svg.path(steps, series_colour(number), series.points.size() > 300 ? 1.3 : 2,
           number >= kSeriesColours);
}

}  // namespace

std::string LineChart::svg() const {
  Axis x;
  Axis y;
  std::vector<std::string> names;
  if (y_from_zero) y.include(0);
  for (const Series& one : series) {
    names.push_back(one.name);
    for (const Point& point : one.points) {
      x.include(point.x);
      y.include(point.y);
    }
  }
  const double bottom = size.y - 44;
  y.lay_out(bottom, 10, 40, true);
  std::vector<std::string> y_texts;
  std::ranges::transform(y.ticks(), std::back_inserter(y_texts), tick_text);
  const double left = 34 + widest(y_texts);
  const double right =
      size.x - (widest(names) > 0 ? widest(names) + 48 : 16 + widest(x_labels) / 2);
  x.lay_out(left, right, std::max(50.0, widest(x_labels) + 16), false);

  Svg drawing(size.x, size.y);
  for (const double tick : y.ticks()) {
    drawing.line({left, y.pixel(tick)}, {right, y.pixel(tick)},
                 tick == 0 ? Svg::kMuted : Svg::kGrid);
    drawing.text({left - 8, y.pixel(tick)}, tick_text(tick), "end");
  }
  for (const double tick : x.ticks()) {
    const auto place = static_cast<Count>(std::max(tick, 0.0));
    drawing.line({x.pixel(tick), bottom}, {x.pixel(tick), bottom + 5}, Svg::kMuted);
    drawing.text(
        {x.pixel(tick), bottom + 15},
        place < x_labels.size() ? shortened(x_labels[place], kLegendColumns) : tick_text(tick),
        "middle");
  }
  drawing.text({(left + right) / 2, size.y - 9}, x_title, "middle", Svg::kInk);
  drawing.text({9, bottom / 2 + 5}, y_title, "middle", Svg::kInk, -90);
  for (Count i = 0; i < series.size(); ++i) {
    draw_series(drawing, series[i], i, x, y);
    if (series[i].name.empty()) continue;
    const double row = 18 + 20 * static_cast<double>(i);
    drawing.path(fmt::format("M{:.1f} {}h20", right + 14, row), series_colour(i), 3,
                 i >= kSeriesColours);
    drawing.text({right + 40, row}, shortened(series[i].name, kLegendColumns), "start", Svg::kInk);
  }
  return drawing.markup();
}

}  // namespace cubesvd
