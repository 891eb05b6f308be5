#include "io/tables/display_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "io/tables/open_table.hpp"
#include "io/tables/row_splitter.hpp"

namespace cubesvd {
namespace {

// The column with the first of `names` that occurs, or else the first column. It is never `taken`.
Count choose_column(const std::vector<std::string>& columns, const std::vector<std::string>& names,
                    std::optional<Count> taken) {
  for (const std::string& name : names) {
    const Count column = std::ranges::find(columns, name, fold_case) - columns.begin();
    if (column < columns.size() && column != taken) return column;
  }
  return taken == 0 ? 1 : 0;
}

Result<LabelDetails> read_names_table(const Vocabulary& labels, const OpenTable& table) {
  const BatchSource& rows = table.rows();
  const std::vector<std::string>& columns = rows.columns();
  if (columns.size() < 2)
    throw DataError(rows.where_header() + ": names need two columns, the label and its name");
  const Count id = choose_column(columns, {"id", fold_case(labels.name())}, std::nullopt);
  const Count name = choose_column(columns, {"name", "title", "label", "value"}, id);

  LabelDetails details = labels.details();
  details.names.resize(labels.size());
  const auto give_name = [&](std::string_view label, std::string_view text, const auto& where) {
    const auto index = labels.find_label(label);
    if (!index || is_missing_label(text)) return;
    const std::string before = std::exchange(details.names[*index], normalize_label(text));
    if (before.empty() || before == details.names[*index]) return;
    throw DataError(fmt::format("{}: {} is named both {} and {}", where(), in_quotes(label),
                                in_quotes(before), in_quotes(text)));
  };
  // The file may have no header, so try its first line too. A real header matches no label.
  if (table.is_delimited())
    give_name(columns[id], columns[name], [&] { return rows.where_header(); });
  table.visit_rows({id, name}, [&](Record cells, const Row& row) {
    give_name(cells[0], cells[1], [&] { return row.where(); });
  });

  Report report{.notices = rows.notices()};
  const Count unnamed = std::ranges::count(details.names, "");
  if (unnamed == labels.size()) {
    throw DataError(fmt::format("{}: the column {} holds no label of {}, such as {}", rows.name(),
                                in_quotes(columns[id]), labels.name(), in_quotes(labels.label(0))));
  }
  if (unnamed > 0) {
    report.notices.push_back(fmt::format("{} has no name for {} of {}", rows.name(),
                                         counted(unnamed, "label"), labels.name()));
  }
  return {std::move(details), std::move(report)};
}

// Whether the labels are just the positions in a tensor file or an array.
bool are_positions(const Vocabulary& labels) {
  const auto first = to_number(labels.label(0));
  const auto last = to_number(labels.label(labels.size() - 1));
  return labels.name().starts_with("mode") && first && last && *first <= 1 &&
         *last - *first + 1 == labels.size();
}

// Whether a line pairs a label with something else, as one in a table of names does.
bool pairs_a_label(std::string_view line, const char* delimiter, const Vocabulary& labels) {
  RowSplitter splitter(delimiter, true);
  splitter.split(line);
  std::span fields = splitter.fields();
  if (fields.size() < 2) return false;
  // A name such as "Room 1" has a space before its number.
  if (splitter.delimiter() == " ") fields = fields.first(1);
  return std::ranges::any_of(fields,
                             [&](auto field) { return labels.find_label(field).has_value(); });
}

// Tells a list, with one name on each line, from a table of labels and names. Either may have one
// line per label, but only a table has the labels themselves in its lines.
bool is_list_of_names(const TextStream& text, const Vocabulary& labels) {
  constexpr Count kLinesToSee = 200;
  std::vector<std::string_view> lines;
  for (std::string_view rest = text.window(); !trim(rest).empty();)
    lines.push_back(trim(take_line(rest)));
  const bool has_a_line_each = text.is_final() && lines.size() == labels.size();
  lines.resize(std::min(lines.size(), kLinesToSee));
  const auto is_table_under = [&](const char* delimiter) {
    const auto pairs = [&](std::string_view line) {
      return pairs_a_label(line, delimiter, labels);
    };
    // The first line may be a header.
    if (has_a_line_each && lines.size() > 1)
      return std::all_of(lines.begin() + 1, lines.end(), pairs);
    return std::ranges::any_of(lines, pairs);
  };
  constexpr std::array kDelimitersOfNames{"\t", ",", ";", "|", "::", " "};
  return std::ranges::none_of(kDelimitersOfNames, is_table_under);
}

// Line n names label n. If a line has several tab-separated fields, the second is the name, as in
// the features.tsv of 10x Genomics, where the first is an id.
LabelDetails read_names_list(const Vocabulary& labels, TextStream text) {
  LabelDetails details = labels.details();
  details.names.clear();
  RowSplitter splitter("\t", true);
  for (Count line = 1; !text.is_final() || !trim(text.window()).empty();) {
    const RowSplitter::Row row = splitter.split(text.window());
    if (row.bytes == text.window().size() && !text.is_final()) {
      text.read_more(line);
      continue;
    }
    text.require_text(text.window().substr(0, row.bytes), line);
    if (row.is_unclosed) text.fail(line, "a name opens with a quote that is never closed");
    details.names.push_back(
        normalize_label(splitter.fields()[splitter.filled_width() > 1 ? 1 : 0]));
    text.consume(row.bytes);
    ++line;
  }
  if (details.names.size() != labels.size())
    throw DataError(fmt::format(
        "{} has {}, and {} has {}; give one line for each label and no header, or a table of "
        "labels and their names",
        text.name(), counted(details.names.size(), "line"), labels.name(),
        counted(labels.size(), "label")));
  return details;
}

}  // namespace

Result<LabelDetails> read_display_names(const Vocabulary& labels, const NamesFile& file,
                                        const InputOptions& options, const Context& context) {
  const InputOptions reading{.table = {.has_quoting = options.table.has_quoting}};
  if (file.rows != nullptr) return read_names_table(labels, {file.input(), reading, {}, context});
  TextStream text(std::make_unique<InputFile>(file.path), file.encoding.value_or(options.encoding),
                  context);
  text.set_encoding_prefix(labels.name() + '=');
  if (file.is_list ||
      (are_positions(labels) && !is_json_lines(text, reading) && is_list_of_names(text, labels)))
    return {read_names_list(labels, std::move(text)), {}};
  return read_names_table(labels, {std::move(text), reading, {}});
}

}  // namespace cubesvd
