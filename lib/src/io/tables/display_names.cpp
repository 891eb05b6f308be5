#include "io/tables/display_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "io/tables/table_source.hpp"

namespace cubesvd {
namespace {

// The first column with one of these names, tried in turn, or else the first that is not `taken`.
Count choose_column(const std::vector<std::string>& columns, const std::vector<std::string>& names,
                    std::optional<Count> taken) {
  for (const std::string& name : names) {
    const Count column = std::ranges::find(columns, name, fold_case) - columns.begin();
    if (column < columns.size() && column != taken) return column;
  }
  return taken == 0 ? 1 : 0;
}

}  // namespace

Result<LabelDetails> read_display_names(const Vocabulary& labels, const NamesFile& file,
                                        const InputOptions& options, const Context& context) {
  TextStream text(std::make_unique<InputFile>(file.path), file.encoding.value_or(options.encoding),
                  context);
  text.set_encoding_prefix(labels.name() + '=');
  TableSource table(std::move(text), {.has_quoting = options.table.has_quoting}, {});
  const std::vector<std::string>& columns = table.columns();
  if (columns.size() < 2)
    throw DataError(table.where() + ": names need two columns, the label and its name");
  const Count id = choose_column(columns, {"id", fold_case(labels.name())}, std::nullopt);
  const Count name = choose_column(columns, {"name", "title", "label", "value"}, id);

  LabelDetails details = labels.details();
  details.names.resize(labels.size());
  // The first row is tried too: if it is a header, it names no label.
  const std::vector<std::string_view> first(columns.begin(), columns.end());
  for (Record record = first; !record.empty(); record = table.next_record()) {
    const auto index = labels.find_label(record[id]);
    if (!index || record[name].empty()) continue;
    const std::string before = std::exchange(details.names[*index], normalize_label(record[name]));
    if (before.empty() || before == details.names[*index]) continue;
    throw DataError(fmt::format("{}: {} is named both {} and {}", table.where(),
                                in_quotes(record[id]), in_quotes(before), in_quotes(record[name])));
  }

  Report report{.notices = table.notices()};
  const Count unnamed = std::ranges::count(details.names, "");
  if (unnamed == labels.size()) {
    throw DataError(fmt::format("{}: the column {} holds no label of {}, such as {}", table.name(),
                                in_quotes(columns[id]), labels.name(), in_quotes(labels.label(0))));
  }
  if (unnamed > 0) {
    report.notices.push_back(fmt::format("{} has no name for {} of {}", table.name(),
                                         counted(unnamed, "label"), labels.name()));
  }
  return {std::move(details), std::move(report)};
}

}  // namespace cubesvd
