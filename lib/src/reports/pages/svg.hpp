#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cubesvd/base/types.hpp"

namespace cubesvd {

struct Point {
  double x = 0;
  double y = 0;
};

/// A drawing, for the marks and ticks of a chart.
class Svg {
 public:
  static constexpr const char* kMuted = "#5b6478";
  static constexpr const char* kGrid = "#e4e7ec";

  Svg(double width, double height);

  /// `anchor` is "start", "middle" or "end". The text is escaped.
  void text(Point at, std::string_view words, std::string_view anchor = "start",
            std::string_view colour = kMuted);
  void line(Point from, Point to, std::string_view colour, double width = 1);
  /// `tip` is the box's tooltip.
  void box(Point corner, Point size, std::string_view colour, std::string_view tip = {});
  void dot(Point at, std::string_view colour);
  /// `steps` is the `d` attribute of an SVG path.
  void path(std::string_view steps, std::string_view colour, double width, bool is_dashed);

  [[nodiscard]] std::string markup() const { return markup_ + "</svg>\n"; }

 private:
  std::string markup_;
};

/// The colour of a series, from Okabe and Ito's palette for colour-blind readers. The colours
/// repeat after `kSeriesColours` series.
[[nodiscard]] std::string_view series_colour(Count series);
inline constexpr Count kSeriesColours = 7;

/// An estimate of the width of the widest text, in pixels.
[[nodiscard]] double text_width(const std::vector<std::string>& texts);

/// The title of an axis. It stands outside the drawing, where it can wrap.
[[nodiscard]] std::string axis_title(std::string_view title);

}  // namespace cubesvd
