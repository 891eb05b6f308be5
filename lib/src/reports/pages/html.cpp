#include "reports/pages/html.hpp"

#include <fmt/format.h>

#include <cctype>

#include "cubesvd/data/text.hpp"

namespace cubesvd {
namespace {

constexpr std::string_view kStyle = R"(
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2330; background: #fff;
       max-width: 1240px; margin: 1.5em auto; padding: 0 1em; overflow-wrap: break-word; }
h1 { font-size: 1.6em; line-height: 1.25; margin-bottom: .3em; }
h2 { font-size: 1.15em; margin: 1.8em 0 .4em; padding-top: .7em; border-top: 1px solid #d8dce3; }
p { color: #49536a; margin: .3em 0; max-width: 62em; }
figure { display: inline-block; vertical-align: top; width: 390px; max-width: 100%;
         margin: .7em 14px .5em 0; }
figcaption { font-weight: 600; margin-bottom: .3em; }
svg { display: block; max-width: 100%; height: auto; }
.axis, .legend, .bars { font-size: 13px; }
.axis { color: #5b6478; }
svg + .axis { text-align: center; }
.legend span { display: inline-block; margin-right: 1em; }
.legend i { display: inline-block; width: 18px; margin-right: 5px; vertical-align: middle; }
.bars { display: grid; grid-template-columns: fit-content(58%) 1fr auto; gap: 4px 8px;
        align-items: center; line-height: 1.2; }
.bars span { text-align: right; overflow-wrap: anywhere; }
.bars i { display: block; height: 14px; }
.bars small { font-size: inherit; color: #5b6478; text-align: right; }
.table { overflow-x: auto; margin: .8em 0; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .25em 1.2em .25em 0; text-align: left; vertical-align: top;
         border-bottom: 1px solid #e4e7ec; }
.number { text-align: right; }
.number, .short { white-space: nowrap; }
@media (max-width: 600px) {
  figure { margin-right: 0; }
  table, tbody, td { display: block; }
  tr { display: flex; flex-wrap: wrap; gap: 0 1em; padding: .4em 0; border-bottom: 1px solid #e4e7ec; }
  th, tr:first-child { display: none; }
  td { padding: 0; border: 0; max-width: 100%; }
  td::before { content: attr(data-name) " "; color: #5b6478; font-size: 13px; }
  td:first-child { font-weight: 600; }
}
)";

// The class attribute of a table's cell. Neither numbers nor short texts are wrapped.
const char* cell_class_attribute(std::string_view cell, bool is_number) {
  constexpr Count kShortText = 20;
  if (is_number) return R"( class="number")";
  return cell.size() <= kShortText ? R"( class="short")" : "";
}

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

void Page::sentence(std::string line) {
  line[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(line[0])));
  paragraph(line + '.');
}

// On a phone each row becomes a paragraph, in which each cell repeats its heading.
void Page::table(const Rows& rows, Count text_columns) {
  body_ += "<div class=\"table\"><table>\n";
  for (const auto& row : rows) {
    const char* element = &row == rows.data() ? "th" : "td";
    body_ += "<tr>";
    for (Count i = 0; i < row.size(); ++i)
      body_ += fmt::format(R"(<{0}{1} data-name="{2}">{3}</{0}>)", element,
                           cell_class_attribute(row[i], i >= text_columns), escape(rows[0].at(i)),
                           escape(row[i]));
    body_ += "</tr>\n";
  }
  body_ += "</table></div>\n";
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
