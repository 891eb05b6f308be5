#include "common/input.hpp"

#include "cubesvd/io/read.hpp"

namespace cubesvd::app {
namespace {

TableOptions table_options(const Call& call) {
  call.require_apart("header", "no-header");
  TableOptions table{.delimiter = call.text("delimiter"), .has_quoting = !call.has("no-quoting")};
  if (table.delimiter == "tab" || table.delimiter == "\\t") table.delimiter = "\t";
  if (table.delimiter == "space") table.delimiter = " ";
  if (call.has("header") || call.has("no-header")) table.has_header = call.has("header");
  return table;
}

ColumnOptions column_options(const Call& call) {
  ColumnOptions columns{.modes = call.list("columns"),
                        .values = call.list("value"),
                        .time = call.text("time"),
                        .time_format = call.text("time-format").value_or(""),
                        .finds_time = !call.has("no-time"),
                        .keep_case = call.has("keep-case")};
  call.require_apart("time", "no-time");
  if (const auto mark = call.choice("decimal", {"point", "comma"}))
    columns.decimal_mark = *mark == 0 ? '.' : ',';
  return columns;
}

}  // namespace

OptionGroup input_option_group() {
  return {
      "Input",
      {{"columns", "A,B,...", "the modes, by header name or number (default: user, item and tag)"},
       {"value", "V,...",
        "the column of values, or several as one more mode (default: each distinct row counts 1)"},
       {"missing", "zero", "read an empty or NaN value as 0 (default: it is an error)"},
       {"time", "T", "the column of timestamps (default for taggings: the one named so)"},
       {"no-time", "", "read no timestamps"},
       {"time-format", "F",
        "seconds, milliseconds, or a pattern such as %d/%m/%Y (default: Unix times or ISO 8601)"},
       {"top", "N", "keep each mode's N most frequent labels"},
       {"core", "P", "keep the users, items and tags that are in P posts or more"},
       {"keep-case", "", "tell tags apart by letter case"},
       {"format", "NAME", "table, tns or npy (default: by the file's name)"},
       {"encoding", "NAME", "such as latin1 (default: UTF-8, or what a byte order mark says)"},
       {"delimiter", "S", "such as tab or :: (default: what the first lines show)"},
       {"decimal", "MARK", "point or comma, where the numbers leave it open"},
       {"header", "", "a row names the columns"},
       {"no-header", "", "the first row is data"},
       {"no-quoting", "", "quotes are ordinary characters"}}};
}

InputOptions input_options(const Call& call) {
  return {.format = static_cast<Format>(
              call.choice("format", {"auto", "table", "tns", "npy"}).value_or(0)),
          .encoding = call.text("encoding").value_or(""),
          .table = table_options(call),
          .columns = column_options(call),
          .missing = static_cast<Missing>(call.choice("missing", {"error", "zero"}).value_or(0)),
          .top = call.integer("top"),
          .core = call.integer("core")};
}

InputOptions tagging_options(const Call& call) {
  InputOptions options = input_options(call);
  options.columns.are_taggings = true;
  return options;
}

Dataset read_input(const Call& call, const std::string& path, const InputOptions& options) {
  auto [data, report] = read_dataset(path, options, call.context());
  call.notify(report.notices);
  return std::move(data);
}

Dataset read_input(const Call& call) {
  return read_input(call, call.operands()[0], input_options(call));
}

Dataset read_taggings(const Call& call) {
  return read_input(call, call.operands()[0], tagging_options(call));
}

}  // namespace cubesvd::app
