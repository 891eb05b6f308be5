#include "reports/pages/bar_chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "reports/pages/html.hpp"
#include "reports/pages/svg.hpp"

namespace cubesvd {

std::string bar_chart(const std::vector<Bar>& bars) {
  double low = 0;
  double high = 0;
  for (const Bar& bar : bars) {
    low = std::min(low, bar.value);
    high = std::max(high, bar.value);
  }
  const double percent_per_unit = high > low ? 100 / (high - low) : 0;
  std::string markup = "<div class=\"bars\">\n";
  for (const auto& [label, value, text] : bars) {
    markup += fmt::format(
        R"(<span>{}</span><div><i style="margin-left:{:.1f}%;width:{:.1f}%;background:{}"></i></div><small>{}</small>)"
        "\n",
        escape(label), percent_per_unit * (std::min(value, 0.0) - low),
        percent_per_unit * std::abs(value), series_colour(value < 0 ? 1 : 0), escape(text));
  }
  return markup + "</div>\n";
}

}  // namespace cubesvd
