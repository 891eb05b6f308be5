#include "cubesvd/commands/options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "cubesvd/io/csv.hpp"
#include "cubesvd/io/output_file.hpp"
#include "cubesvd/io/read.hpp"

namespace cubesvd {
namespace {

// Splits "COL=TEXT" at its first "=".
std::pair<std::string, std::string> split_setting(std::string_view option, const std::string& text,
                                                  std::string_view form) {
  const Count at = text.find('=');
  if (at == std::string::npos || at == 0 || at + 1 == text.size())
    throw InvalidArgument(fmt::format("`{}` takes {}, not {}", option, form, in_quotes(text)));
  return {text.substr(0, at), text.substr(at + 1)};
}

std::string separator_named(const std::string& text) {
  if (text == "tab" || text == "\\t") return "\t";
  return text == "space" ? " " : text;
}

TableOptions table_options(const Arguments& call) {
  call.require_apart("header", "no-header");
  call.require_apart("quoting", "no-quoting");
  TableOptions table;
  if (call.has("quoting") || call.has("no-quoting")) table.has_quoting = call.has("quoting");
  if (const auto delimiter = call.text("delimiter")) table.delimiter = separator_named(*delimiter);
  if (call.has("header") || call.has("no-header")) table.has_header = call.has("header");
  return table;
}

void add_bins(const std::string& text, std::vector<BinnedColumn>& bins) {
  const Count sign = text.rfind('=');
  const bool names_column = sign != std::string::npos;
  const std::string column = names_column ? text.substr(0, sign) : "";
  const std::string units = names_column ? text.substr(sign + 1) : text;
  for (const std::string& unit : split_csv_line(units))
    bins.push_back({column, static_cast<TimeUnit>(to_choice("bin", unit, kTimeUnitNames))});
}

void add_word_options(const Arguments& call, ColumnOptions& columns) {
  call.require_apart("stem", "keep-case");
  columns.words = call.list("words");
  columns.word_rules = {call.text("language").value_or("english"), call.has("stem")};
  if (call.has("stop-word")) columns.stop_words = call.texts("stop-word");
  const auto file = call.text("stop-words");
  if (!file) return;
  const std::string text = *file == "none" ? "" : read_text(*file, {}, call.limits());
  const std::vector<std::string_view> words = split_words(text);
  columns.stop_words.emplace(words.begin(), words.end());
}

ColumnOptions column_options(const Arguments& call) {
  ColumnOptions columns{.modes = call.list("columns"),
                        .values = call.list("value"),
                        .time = call.text("time"),
                        .time_format = call.text("time-format").value_or(""),
                        .finds_time = !call.has("no-time"),
                        .keep_case = call.has("keep-case"),
                        .time_zone = call.text("time-zone").value_or("")};
  call.require_apart("time", "no-time");
  constexpr std::array<std::string_view, 2> kMarks{"point", "comma"};
  if (const auto is_comma = call.choice<bool>("decimal", kMarks))
    columns.decimal_mark = *is_comma ? ',' : '.';
  for (const std::string& text : call.texts("list")) {
    const auto [column, separator] = split_setting("list", text, "COL=SEP");
    columns.lists.push_back({column, separator_named(separator)});
  }
  for (const std::string& text : call.texts("bin")) add_bins(text, columns.bins);
  add_word_options(call, columns);
  return columns;
}

void add_names_and_encodings(const Arguments& call, InputOptions& options) {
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
      throw InvalidArgument(fmt::format("`encoding={}` needs `names={}=FILE`", text, mode));
    file->encoding = encoding;
  }
}

}  // namespace

Format format_option(const Arguments& call, std::string_view option) {
  if (call.text(option) == "csv") return Format::table;
  return call.choice<Format>(option, kFormatNames).value_or(Format::automatic);
}

std::optional<std::string> validation_file(const Arguments& call) {
  const auto text = call.text("validation");
  const bool names_split = text && std::ranges::count(kSplitNames, *text) > 0;
  return names_split ? std::nullopt : text;
}

Sources option_sources(const Arguments& call) {
  std::vector<std::string> paths;
  for (const char* option : {"test", "batch", "fold-in"})
    std::ranges::copy(call.texts(option), std::back_inserter(paths));
  if (const auto file = call.text("stop-words"); file && file != "none") paths.push_back(*file);
  if (const auto file = validation_file(call)) paths.push_back(*file);
  for (const std::string& text : call.texts("names"))
    paths.push_back(split_setting("names", text, "COL=FILE").second);
  return sources_at(paths);
}

InputOptions input_options(const Arguments& call) {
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

DecomposeOptions decompose_options(const Arguments& call, DecomposeOptions defaults) {
  constexpr Count kMostRepetitions = 1'000'000'000;
  DecomposeOptions options = std::move(defaults);
  options.method = call.text("method").value_or(options.method);
  options.searches_rank = call.list("rank") == std::vector<std::string>{"auto"};
  if (call.has("rank")) options.ranks = options.searches_rank ? Shape{} : call.sizes("rank");
  options.ridge = call.number("ridge");
  options.energy = call.number("energy");
  options.solver = call.choice<Solver>("solver", kSolverNames).value_or(Solver::automatic);
  options.seed = call.seed();
  options.stopping = {call.number("tolerance"), call.integer("iterations", 1, kMostRepetitions)};
  options.nonnegative = call.has("nonnegative");
  options.restarts = call.integer("restarts", 1, kMostRepetitions);
  require_valid(options, call.text("missing") == "ignore");
  return options;
}

RecommenderOptions recommender_options(const Arguments& call) {
  const bool searches_rank = call.list("rank") == std::vector<std::string>{"auto"};
  return {.ranks = searches_rank ? Shape{} : call.sizes("rank"),
          .without = call.list("without"),
          .seed = call.seed(),
          .searches_rank = searches_rank,
          .validation = validation_file(call) ? std::nullopt
                                              : call.choice<SplitKind>("validation", kSplitNames),
          .predicted = call.list("predict"),
          .together = call.text("together")};
}

Question question_of(const Arguments& call) {
  return {.user = call.text("user").value_or(""),
          .item = call.text("item").value_or(""),
          .given = call.list("given"),
          .tag = call.text("tag").value_or(""),
          .at = call.list("at"),
          .ranked = call.text("for")};
}

AnswerOptions answer_options(const Arguments& call) {
  return {.prefix = call.text("prefix").value_or(""),
          .excluded = call.list("exclude"),
          .keeps_known = call.has("keep-known"),
          .explains = call.has("explain")};
}

}  // namespace cubesvd
