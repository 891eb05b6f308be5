#include "reports/pages/bar_chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "reports/pages/svg.hpp"

namespace cubesvd {

std::string bar_chart(const std::vector<Bar>& bars, double width) {
  constexpr double kRowHeight = 21;
  constexpr Count kLabelColumns = 24;
  std::vector<std::string> labels;
  double low = 0;
  double high = 0;
  for (const auto& [label, value] : bars) {
    labels.push_back(label);
    low = std::min(low, value);
    high = std::max(high, value);
  }
  const double left = 10 + std::max(text_width(labels, kLabelColumns), 40.0);
  const double right = width - 52;
  const auto pixel = [&](double value) {
    return high > low ? std::lerp(left, right, (value - low) / (high - low)) : left;
  };
  const double height = kRowHeight * static_cast<double>(bars.size()) + 8;
  Svg svg(width, height);
  for (double top = 4; const auto& [label, value] : bars) {
    svg.text({left - 8, top + kRowHeight / 2}, shortened(label, kLabelColumns), "end", Svg::kInk);
    svg.box({pixel(std::min(value, 0.0)), top + 3},
            {std::abs(pixel(value) - pixel(0)), kRowHeight - 6}, series_colour(value < 0 ? 1 : 0),
            label);
    svg.text({pixel(std::max(value, 0.0)) + 5, top + kRowHeight / 2},
             fmt::format("{:.{}f}", value, std::max(high, -low) < 0.1 ? 3 : 2));
    top += kRowHeight;
  }
  svg.line({pixel(0), 2}, {pixel(0), height - 2}, Svg::kMuted);
  return svg.markup();
}

}  // namespace cubesvd
