#include "reports/pages/svg.hpp"

#include <fmt/format.h>

#include <array>

#include "cubesvd/data/text.hpp"
#include "reports/pages/html.hpp"

namespace cubesvd {

Svg::Svg(double width, double height)
    : markup_(fmt::format(
          R"(<svg width="{0}" height="{1}" viewBox="0 0 {0} {1}" role="img" font-family="system-ui, sans-serif" font-size="13">)",
          width, height)) {}

void Svg::text(Point at, std::string_view words, std::string_view anchor, std::string_view colour) {
  markup_ +=
      fmt::format(R"(<text x="{:.1f}" y="{:.1f}" dy=".35em" text-anchor="{}" fill="{}">{}</text>)",
                  at.x, at.y, anchor, colour, escape(words));
}

void Svg::line(Point from, Point to, std::string_view colour, double width) {
  path(fmt::format("M{:.1f} {:.1f}L{:.1f} {:.1f}", from.x, from.y, to.x, to.y), colour, width,
       false);
}

void Svg::box(Point corner, Point size, std::string_view colour, std::string_view tip) {
  markup_ += fmt::format(
      R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="{}">{}</rect>)", corner.x,
      corner.y, size.x, size.y, colour, tip.empty() ? "" : "<title>" + escape(tip) + "</title>");
}

void Svg::dot(Point at, std::string_view colour) {
  markup_ +=
      fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="3.2" fill="{}"/>)", at.x, at.y, colour);
}

void Svg::path(std::string_view steps, std::string_view colour, double width, bool is_dashed) {
  markup_ += fmt::format(
      R"(<path d="{}" fill="none" stroke="{}" stroke-width="{}" stroke-linejoin="round"{}/>)",
      steps, colour, width, is_dashed ? R"( stroke-dasharray="5 3")" : "");
}

std::string_view series_colour(Count series) {
  constexpr std::array<std::string_view, kSeriesColours> kColours{
      "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333"};
  return kColours[series % kColours.size()];
}

double text_width(const std::vector<std::string>& texts) {
  constexpr double kColumnWidth = 8.3;
  Count widest = 0;
  for (const std::string& text : texts) widest = std::max(widest, display_width(printable(text)));
  return kColumnWidth * static_cast<double>(widest);
}

std::string axis_title(std::string_view title) {
  return fmt::format("<div class=\"axis\">{}</div>\n", escape(title));
}

}  // namespace cubesvd
