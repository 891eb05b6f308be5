#include "common/input.hpp"

#include <algorithm>

#include "common/output.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/io/read.hpp"
#include "cubesvd/parquet/parquet.hpp"
#include "cubesvd/postgres/postgres.hpp"

namespace cubesvd::app {
namespace {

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
        "the column of values, or several as one more mode; '*' or 'temp_*' takes all columns of "
        "numbers that match (default: a cell holds its number of "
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
       {"names", "COL=FILE",
        "a table of labels and their display names, or for a tensor file a name on each line",
        true},
       {"time", "T", "the column of timestamps (default for taggings: the one named so)"},
       {"no-time", "", "read no timestamps"},
       {"time-format", "F",
        "seconds, milliseconds, or a pattern such as %d/%m/%Y (default: auto, for Unix times or "
        "ISO 8601)"},
       {"time-zone", "NAME",
        "of the bins and of times without one, such as Europe/Berlin (default: that of the times, "
        "or UTC)"},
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
        "table, tns, sptensor, mtx, npy, or documents for a folder (default: by the file's name "
        "and start)"},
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
  source_ = open_postgres(paths[0], call.required("query"), context);
#else
  throw InvalidArgument("this build has no PostgreSQL; install libpq's headers and build again");
#endif
}

Input OpenInput::get() const {
  if (source_) return *source_;
#ifdef CUBESVD_HAS_PARQUET
  return {paths_, decode_arrow_file};
#else
  return paths_;
#endif
}

Outcome run_on_input(std::string_view name, const Call& call) {
  const OpenInput input(call, call.operands());
  const OpenInput test(call, call.texts("test"));
  return run_in_library(
      name, call,
      {nullptr, input.get(), call.has("test") ? std::optional(test.get()) : std::nullopt});
}

}  // namespace cubesvd::app
