#include "reports/pages/html.hpp"

#include <fmt/format.h>

#include "cubesvd/data/text.hpp"

namespace cubesvd {
namespace {

constexpr std::string_view kStyle = R"(
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2330; background: #fff;
       max-width: 1280px; margin: 2em auto; padding: 0 1.5em; }
h1 { font-size: 1.6em; margin-bottom: .2em; }
h2 { font-size: 1.15em; margin: 1.8em 0 .4em; padding-top: .7em; border-top: 1px solid #d8dce3; }
p { color: #49536a; margin: .3em 0; max-width: 62em; }
figure { display: inline-block; vertical-align: top; margin: .7em 1.2em .5em 0; max-width: 100%; }
figcaption { font-weight: 600; margin-bottom: .2em; }
svg { max-width: 100%; height: auto; }
table { border-collapse: collapse; margin: .8em 0; font-variant-numeric: tabular-nums; }
th, td { padding: .25em .9em; text-align: inherit; border-bottom: 1px solid #e4e7ec; }
th:first-child, td:first-child { text-align: left; padding-left: 0; white-space: nowrap; }
)";

}  // namespace

std::string escape(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    const bool is_markup = std::string_view("&<>\"'").find(c) != std::string_view::npos;
    escaped += is_markup ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return escaped;
}

Page::Page(std::string_view title) : title_(escape(title)) {}

void Page::heading(std::string_view text) { body_ += fmt::format("<h2>{}</h2>\n", escape(text)); }

void Page::paragraph(std::string_view text) { body_ += fmt::format("<p>{}</p>\n", escape(text)); }

void Page::table(const Rows& rows, std::string_view align) {
  body_ += fmt::format("<table style=\"text-align: {}\">\n", escape(align));
  for (const auto& row : rows) {
    body_ += "<tr>";
    for (const std::string& cell : row)
      body_ += fmt::format("<{0}>{1}</{0}>", &row == rows.data() ? "th" : "td", escape(cell));
    body_ += "</tr>\n";
  }
  body_ += "</table>\n";
}

void Page::figure(std::string_view caption, const std::string& chart) {
  body_ +=
      fmt::format("<figure><figcaption>{}</figcaption>\n{}</figure>\n", escape(caption), chart);
}

std::string Page::html() const {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{0}</title><style>{1}</style></head>
<body><h1>{0}</h1>
{2}</body></html>
)",
                     title_, kStyle, body_);
}

}  // namespace cubesvd
