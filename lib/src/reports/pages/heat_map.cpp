#include "reports/pages/heat_map.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "reports/pages/svg.hpp"

namespace cubesvd {
namespace {

// From orange at -1 through white to blue at 1. The square root keeps small values visible.
std::string colour_of(double share) {
  constexpr std::array<double, 3> kBlue{0, 90, 156};
  constexpr std::array<double, 3> kOrange{196, 78, 0};
  constexpr double kNearWhite = 250;
  const double strength = std::sqrt(std::min(std::abs(share), 1.0));
  std::string colour = "#";
  for (const double full : share < 0 ? kOrange : kBlue)
    colour += fmt::format("{:02x}", std::lround(std::lerp(kNearWhite, full, strength)));
  return colour;
}

}  // namespace

std::string HeatMap::markup() const {
  // All lengths are in pixels. The grid of cells runs from `kCorner` to `end`.
  constexpr Point kCorner{26, 8};
  constexpr double kLargestCell = 56;
  constexpr double kLargestGrid = 240;
  constexpr double kLeastLegendHeight = 80;
  constexpr double kLegendWidth = 104;
  constexpr double kBottomMargin = 24;
  constexpr int kLegendSteps = 40;
  const auto rows = static_cast<double>(values.rows());
  const auto columns = static_cast<double>(values.columns());
  const double side = std::min(kLargestCell, kLargestGrid / std::max(rows, columns));
  const Point end{kCorner.x + side * columns, kCorner.y + side * rows};
  const double legend_height = std::max(side * rows, kLeastLegendHeight);
  Svg drawing(end.x + kLegendWidth, kCorner.y + legend_height + kBottomMargin);
  const auto along = [&](double start, Count i, double offset) {
    return start + side * (static_cast<double>(i) + offset);
  };
  for (Count i = 0; i < values.rows(); ++i) {
    drawing.text({kCorner.x - 6, along(kCorner.y, i, 0.5)}, fmt::to_string(i + 1), "end");
    for (Count j = 0; j < values.columns(); ++j) {
      if (i == 0)
        drawing.text({along(kCorner.x, j, 0.5), end.y + 11}, fmt::to_string(j + 1), "middle");
      drawing.box({along(kCorner.x, j, 0), along(kCorner.y, i, 0)}, {side - 1, side - 1},
                  colour_of(limit > 0 ? values(i, j) / limit : 0),
                  fmt::format("{:.4g}", values(i, j)));
    }
  }
  // The legend is a colour bar to the right of the grid, labelled at its ends and its middle.
  for (int step = 0; step < kLegendSteps; ++step) {
    drawing.box({end.x + 14, kCorner.y + legend_height * step / kLegendSteps},
                {12, legend_height / kLegendSteps + 0.5},
                colour_of(1 - (2.0 * step + 1) / kLegendSteps));
  }
  for (const double share : {1.0, 0.0, -1.0})
    drawing.text({end.x + 31, kCorner.y + legend_height * (1 - share) / 2},
                 fmt::format("{:.3g}", share * limit));
  return axis_title("rows: " + y_title + "; columns: " + x_title) + drawing.markup();
}

}  // namespace cubesvd
