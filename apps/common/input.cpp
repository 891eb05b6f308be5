#include "common/input.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "cubesvd/io/csv.hpp"
#include "cubesvd/io/read.hpp"
#include "cubesvd/postgres/postgres.hpp"

namespace cubesvd::app {
namespace {

// Splits "COL=TEXT" at its first "=".
std::pair<std::string, std::string> split_setting(std::string_view option, const std::string& text,
                                                  std::string_view form) {
  const Count at = text.find('=');
  if (at == std::string::npos || at == 0 || at + 1 == text.size())
    throw InvalidArgument(fmt::format("--{} takes {}, not {}", option, form, in_quotes(text)));
  return {text.substr(0, at), text.substr(at + 1)};
}

std::string separator_named(const std::string& text) {
  if (text == "tab" || text == "\\t") return "\t";
  return text == "space" ? " " : text;
}

TableOptions table_options(const Call& call) {
  call.require_apart("header", "no-header");
  call.require_apart("quoting", "no-quoting");
  TableOptions table;
  if (call.has("quoting") || call.has("no-quoting")) table.has_quoting = call.has("quoting");
  if (const auto delimiter = call.text("delimiter")) table.delimiter = separator_named(*delimiter);
  if (call.has("header") || call.has("no-header")) table.has_header = call.has("header");
  return table;
}

void add_bins(const std::string& text, std::vector<BinnedColumn>& bins) {
  const Count at = text.rfind('=');
  for (const std::string& unit : split_csv_line(text.substr(at + 1)))
    bins.push_back({at == std::string::npos ? "" : text.substr(0, at),
                    static_cast<TimeUnit>(to_choice("bin", unit, kTimeUnitNames))});
}

void add_word_options(const Call& call, ColumnOptions& columns) {
  call.require_apart("stem", "keep-case");
  columns.words = call.list("words");
  columns.word_rules = {call.text("language").value_or("english"), call.has("stem")};
  const auto file = call.text("stop-words");
  if (!file) return;
  const std::string text = *file == "none" ? "" : read_text(*file, {}, call.context());
  const std::vector<std::string_view> words = split_words(text);
  columns.stop_words.emplace(words.begin(), words.end());
}

ColumnOptions column_options(const Call& call) {
  ColumnOptions columns{.modes = call.list("columns"),
                        .values = call.list("value"),
                        .time = call.text("time"),
                        .time_format = call.text("time-format").value_or(""),
                        .finds_time = !call.has("no-time"),
                        .keep_case = call.has("keep-case"),
                        .time_zone = call.text("time-zone").value_or("")};
  call.require_apart("time", "no-time");
  constexpr std::array<std::string_view, 2> kMarks{"point", "comma"};
  if (const auto mark = call.choice<Count>("decimal", kMarks)) columns.decimal_mark = ".,"[*mark];
  for (const std::string& text : call.texts("list")) {
    const auto [column, separator] = split_setting("list", text, "COL=SEP");
    columns.lists.push_back({column, separator_named(separator)});
  }
  for (const std::string& text : call.texts("bin")) add_bins(text, columns.bins);
  add_word_options(call, columns);
  return columns;
}

void add_names_and_encodings(const Call& call, InputOptions& options) {
  for (const std::string& text : call.texts("names")) {
    const auto [mode, path] = split_setting("names", text, "COL=FILE");
    options.names.push_back({mode, path});
  }
  for (const std::string& text : call.texts("encoding")) {
    if (text.find('=') == std::string::npos) {
      options.encoding = text;
      continue;
    }
    const auto [mode, encoding] = split_setting("encoding", text, "NAME or COL=NAME");
    const auto file = std::ranges::find(options.names, fold_case(mode),
                                        [](const NamesFile& one) { return fold_case(one.mode); });
    if (file == options.names.end())
      throw InvalidArgument(fmt::format("--encoding {} needs --names {}=FILE", text, mode));
    file->encoding = encoding;
  }
}

bool is_database(const std::string& path) {
  return path.starts_with("postgresql://") || path.starts_with("postgres://");
}

}  // namespace

OptionGroup input_option_group(const std::vector<std::string>& only) {
  OptionGroup group{
      "Input",
      {{"columns", "A,B,...",
        "the modes, by header name or number (default: user, item and tag, or a model's own)"},
       {"value", "V,...",
        "the column of values, or several as one more mode (default: a cell holds its number of "
        "rows, and a tagging is 1)"},
       {"aggregate", "sum|mean",
        "for repeated cells (default: mean with --missing ignore, else sum)"},
       {"missing", "zero|ignore",
        "read an empty or NaN value as 0, or fit only the cells given (default: it is an error)"},
       {"list", "COL=SEP", "the cell holds several labels; SEP may be json", true},
       {"words", "COL", "the cell is text, and each word is a label", true},
       {"language", "NAME",
        "of the words, by name or code: english (default), german, or another to stem"},
       {"stem", "", "take the forms of a word as one label"},
       {"stop-words", "FILE|none", "the words to leave out (default: those of the language)"},
       {"names", "COL=FILE", "a table of labels and their display names", true},
       {"time", "T", "the column of timestamps (default for taggings: the one named so)"},
       {"no-time", "", "read no timestamps"},
       {"time-format", "F",
        "seconds, milliseconds, or a pattern such as %d/%m/%Y (default: auto, for Unix times or "
        "ISO 8601)"},
       {"time-zone", "NAME",
        "of the bins and of times without one, such as Europe/Berlin (default: UTC)"},
       {"bin", "[COL=]UNIT,...",
        "make times a mode for each unit: hour, day, week, month, year, hour-of-day, weekday or "
        "month-of-year",
        true},
       {"top", "N", "keep each mode's N most frequent labels"},
       {"core", "P", "keep the users, items and tags that are in P posts or more"},
       {"weight", "NAME", "binary, log or tfidf"},
       {"standardize", "MODE", "give each slice of this mode the mean 0 and the variance 1"},
       {"keep-case", "", "tell tags and words apart by letter case"},
       {"query", "SQL", "the rows to read, if INPUT is a postgresql:// URL"},
       {"format", "NAME",
        "table, tns, sptensor, mtx or npy (default: by the file's name and start)"},
       {"encoding", "[COL=]NAME",
        "such as latin1; with COL, of that file of names only (default: UTF-8, or what a byte "
        "order mark says)",
        true},
       {"delimiter", "S", "such as tab or :: (default: what the first lines show)"},
       {"decimal", "MARK", "point or comma, where the numbers leave it open"},
       {"header", "", "a row names the columns"},
       {"no-header", "", "the first row is data"},
       {"quoting", "", "a quoted field may span lines that look like rows"},
       {"no-quoting", "", "quotes are ordinary characters"}}};
  if (!only.empty())
    std::erase_if(group.options,
                  [&](const Option& option) { return std::ranges::count(only, option.name) == 0; });
  return group;
}

Format format_option(const Call& call, std::string_view option) {
  if (call.text(option) == "csv") return Format::table;
  return call.choice<Format>(option, kFormatNames).value_or(Format::automatic);
}

InputOptions input_options(const Call& call) {
  InputOptions options{
      .format = format_option(call, "format"),
      .table = table_options(call),
      .columns = column_options(call),
      .missing = call.choice<Missing>("missing", kMissingNames).value_or(Missing::error),
      .top = call.integer("top"),
      .core = call.integer("core"),
      .weight = call.choice<Weight>("weight", kWeightNames),
      .standardize = call.text("standardize")};
  constexpr std::array<std::string_view, 2> kAggregates{"sum", "mean"};
  if (const auto is_mean = call.choice<bool>("aggregate", kAggregates))
    options.aggregate = *is_mean ? Repeats::mean : Repeats::sum;
  add_names_and_encodings(call, options);
  return options;
}

OpenInput::OpenInput(const Call& call, const std::vector<std::string>& paths) : paths_(paths) {
  if (std::ranges::none_of(paths, is_database)) {
    // It may be for another of the call's inputs.
    const bool has_database = std::ranges::any_of(call.operands(), is_database) ||
                              is_database(call.text("test").value_or(""));
    if (call.has("query") && !has_database)
      throw InvalidArgument("--query needs a postgresql:// URL as the input");
    return;
  }
  if (paths.size() > 1) throw InvalidArgument("a database must be the only input");
#ifdef CUBESVD_HAS_POSTGRES
  // Once the query runs, a signal must leave time to cancel it on the server.
  Context context = call.context();
  context.on_progress = [this, report = context.on_progress](const Progress& progress) {
    if (!signals_) signals_.emplace();
    report(progress);
  };
  database_ = open_postgres(paths[0], call.required("query"), context);
#else
  throw InvalidArgument("this build has no PostgreSQL; install libpq's headers and build again");
#endif
}

Dataset read_input(const Call& call, const DecomposeOptions& method) {
  const InputOptions options = suited_to(method, input_options(call));
  return call.take(read_dataset(OpenInput(call, call.operands()).get(), options, call.context()));
}

}  // namespace cubesvd::app
