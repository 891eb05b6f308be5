#include "io/tables/table_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "io/tables/row_splitter.hpp"

namespace cubesvd {
namespace {

constexpr Count kPreviewLines = 200;
constexpr Count kLongestHeader = Count{1} << 20U;

struct Line {
  Count number = 0;
  std::string_view own_text;
  /// The text from the start of this line on, since a row may span several lines.
  std::string_view onwards;
};

// The first lines that are not blank.
std::vector<Line> preview(const TextStream& text) {
  std::vector<Line> lines;
  std::string_view rest = text.window();
  for (Count number = 1; !rest.empty() && lines.size() < kPreviewLines; ++number) {
    const std::string_view onwards = rest.substr(0, kLongestHeader);
    const std::string_view own_text = take_line(rest);
    if (!trim(own_text).empty()) lines.push_back({number, own_text, onwards});
  }
  return lines;
}

// The delimiter of Excel's first line "sep=;". Excel may quote that line or pad it with delimiters.
std::optional<std::string> declared_delimiter(std::string_view line) {
  if (line.starts_with('"')) line.remove_prefix(1);
  if (line.size() < 5 || !(line.starts_with("sep=") || line.starts_with("SEP="))) return {};
  return std::string(1, line[4]);
}

// How well a delimiter fits the first lines.
struct Fit {
  /// The largest number of rows that it cuts into equally many fields.
  Count rows = 0;
  /// The most frequent number of fields, not counting empty ones at the end of a row.
  Count usual_width = 0;
};

Fit measure(RowSplitter& splitter, std::span<const Line> lines) {
  std::map<Count, Count> by_fields;
  std::map<Count, Count> by_width;
  for (const Line& line : lines) {
    if (splitter.split(line.own_text).is_unclosed || splitter.fields().size() < 2) continue;
    ++by_fields[splitter.fields().size()];
    if (splitter.filled_width() > 0) ++by_width[splitter.filled_width()];
  }
  Fit fit;
  for (const auto& [fields, rows] : by_fields) fit.rows = std::max(fit.rows, rows);
  for (Count most = 0; const auto& [width, rows] : by_width) {
    if (rows <= most) continue;
    most = rows;
    fit.usual_width = width;
  }
  return fit;
}

class LayoutFinder {
 public:
  LayoutFinder(const TextStream& text, const TableOptions& options)
      : text_(text), options_(options), lines_(preview(text)) {
    std::optional<std::string> known = options.delimiter;
    if (const auto declared =
            lines_.empty() ? std::nullopt : declared_delimiter(lines_[0].own_text)) {
      known = known.value_or(*declared);
      lines_.erase(lines_.begin());
    }
    if (lines_.empty()) throw DataError(fmt::format("{}: the input is empty", text.name()));
    const std::optional<std::string> first = known ? known : options.likely_delimiter;
    if (first) splitters_.emplace_back(*first, options.has_quoting.value_or(true));
    for (const char* usual : {"\t", ",", ";", "|", "::", " "}) {
      if (!known && first != usual)
        splitters_.emplace_back(usual, options.has_quoting.value_or(true));
    }
  }

  // Finds the first line that passes `is_header` under some delimiter.
  std::optional<TableLayout> by_header(const HeaderTest& is_header) {
    for (Count i = 0; i < lines_.size(); ++i) {
      for (RowSplitter& splitter : splitters_) {
        // A title may mention the columns' names, so do not split later lines at spaces.
        if (i > 0 && splitter.delimiter() == " " && splitters_.size() > 1) continue;
        if (splitter.split(lines_[i].onwards).is_unclosed) continue;
        if (!std::ranges::all_of(splitter.fields(), is_utf8) || !is_header(splitter.fields()))
          continue;
        if (splitter.delimiter() != " " || &best_splitter() == &splitter)
          return layout(splitter, i);
      }
    }
    return std::nullopt;
  }

  // Starts the table at the first line that is as wide as most rows.
  TableLayout by_widths() {
    RowSplitter& splitter = best_splitter();
    const Count least =
        options_.has_header.value_or(true) ? measure(splitter, lines_).usual_width : 1;
    for (Count i = 0; i < lines_.size(); ++i) {
      splitter.split(lines_[i].onwards);
      if (const Count width = splitter.filled_width();
          width >= least || (width + 1 == least && has_row_names(splitter, i)))
        return layout(splitter, i);
    }
    return layout(splitter, 0);
  }

 private:
  RowSplitter& best_splitter() {
    RowSplitter* best = &splitters_.front();
    const RowSplitter* rival = nullptr;
    Count most = 0;
    for (RowSplitter& splitter : splitters_) {
      const Count rows = measure(splitter, lines_).rows;
      // Text nearly always has spaces, so a space must fit over twice as many rows to win. Text has
      // no tabs, so a tab wins a tie.
      const bool is_space = splitter.delimiter() == " ";
      if (rows > (is_space ? 2 * most : most)) {
        best = &splitter;
        most = rows;
        rival = nullptr;
      } else if (rows == most && most > 0 && !is_space && best->delimiter() != "\t" &&
                 best->delimiter() != options_.likely_delimiter) {
        rival = &splitter;
      }
    }
    if (rival != nullptr) {
      text_.fail(lines_[0].number,
                 fmt::format("the delimiter could be {} or {}; say which with `delimiter`",
                             in_quotes(best->delimiter()), in_quotes(rival->delimiter())));
    }
    return *best;
  }

  [[nodiscard]] bool ends_in_quote(Count line) const {
    return trim(lines_[line].own_text).ends_with('"');
  }

  // The rows under a header, as far as the preview goes.
  std::vector<std::vector<std::string>> rows_under(RowSplitter& splitter, Count header,
                                                   Count width = 0) const {
    std::vector<std::vector<std::string>> rows;
    std::string_view rest = lines_[header].onwards;
    for (Count bytes = splitter.split(rest).bytes;
         bytes < rest.size() && rows.size() < kPreviewLines;) {
      rest.remove_prefix(bytes);
      splitter.expect_fields(width);
      const RowSplitter::Row row = splitter.split(rest);
      splitter.expect_fields(0);
      bytes = row.bytes;
      const bool may_be_cut =
          bytes == rest.size() && lines_[header].onwards.size() == kLongestHeader;
      if (row.is_unclosed || may_be_cut) break;
      if (splitter.filled_width() > 0)
        rows.emplace_back(splitter.fields().begin(), splitter.fields().end());
    }
    return rows;
  }

  // Whether each row starts with a name that the header lacks, as R's write.table saves it. A
  // decimal comma or an unquoted space would also make the rows wider than the header, so the first
  // fields must be distinct and look like R's row names.
  bool has_row_names(RowSplitter& splitter, Count header) const {
    if (!options_.has_header.value_or(true)) return false;
    splitter.split(lines_[header].onwards);
    const Count width = splitter.fields().size();
    const bool is_quoted = ends_in_quote(header) && header + 1 < lines_.size() &&
                           lines_[header + 1].own_text.starts_with('"');
    const bool is_blank = splitter.delimiter() == " " || splitter.delimiter() == "\t";
    const auto rows = rows_under(splitter, header, width + 1);
    if (std::ranges::all_of(rows, [](const auto& row) { return row.back().empty(); })) return false;
    std::set<std::string_view> names;
    for (const std::vector<std::string>& row : rows) {
      if (row.size() != width + 1) return false;
      const bool is_distinct = names.insert(row[0]).second;
      const bool looks_like_r = is_quoted ? is_blank || to_number(row[0])
                                          : is_blank && row[0] == std::to_string(names.size());
      if (!is_distinct || !looks_like_r) return false;
    }
    return true;
  }

  // The fewest fields that a row may have. A spreadsheet drops the delimiters before the empty
  // fields at the end of some rows. So a row may stop where some full row has only empty fields
  // left. A row that stops earlier has lost a field.
  Count least_fields(RowSplitter& splitter, Count header) const {
    splitter.split(lines_[header].onwards);
    const Count width = splitter.filled_width();
    Count least = width;
    for (std::vector<std::string>& row : rows_under(splitter, header)) {
      if (row.size() < width) continue;
      while (row.back().empty()) row.pop_back();
      least = std::min(least, row.size());
    }
    return least;
  }

  TableLayout layout(RowSplitter& splitter, Count first) const {
    TableLayout result{splitter.delimiter(),
                       static_cast<Count>(lines_[first].onwards.data() - text_.window().data()),
                       lines_[first].number - 1};
    for (const Line& line : std::span(lines_).first(first)) {
      if (splitter.split(line.own_text).is_unclosed || splitter.filled_width() > 0) {
        ++result.title_lines;
      }
    }
    result.has_row_names = has_row_names(splitter, first);
    result.quotes_all = ends_in_quote(first);
    result.least_fields = least_fields(splitter, first) + (result.has_row_names ? 1 : 0);
    return result;
  }

  const TextStream& text_;
  const TableOptions& options_;
  std::vector<Line> lines_;
  std::vector<RowSplitter> splitters_;
};

}  // namespace

bool starts_with_header(const TextStream& text, TableOptions options, const HeaderTest& is_header) {
  options.has_header = true;
  const std::optional<TableLayout> layout = LayoutFinder(text, options).by_header(is_header);
  return layout && layout->title_lines == 0;
}

TableLayout find_layout(const TextStream& text, const TableOptions& options,
                        const HeaderTest& is_header) {
  LayoutFinder finder(text, options);
  if (is_header && options.has_header.value_or(true)) {
    if (auto layout = finder.by_header(is_header)) return *layout;
  }
  return finder.by_widths();
}

}  // namespace cubesvd
