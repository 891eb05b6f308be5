#pragma once

#include "common/command.hpp"
#include "common/terminal.hpp"
#include "cubesvd/reports/reports.hpp"

namespace cubesvd::app {

/// Fails before the work is done if `path` cannot be written, or is a file that the call reads.
/// @param replaceable how many of the first operands it may replace all the same.
void check_output(const Call& call, const std::string& path, Count replaceable = 0);

/// The same for the files that these options name, no two of which may be one.
void check_output_options(const Call& call, const std::vector<std::string_view>& options);

/// Checks all of them, writes all or none, and tells the user which files were written.
void write_outputs(const Call& call, const Outputs& outputs);

/// Whether one of them goes to standard output, which then has no room for a report.
[[nodiscard]] bool takes_standard_output(const Outputs& outputs);

/// Prints a result as JSON or as text, as the call asks.
template <class T>
void print_report(const Call& call, const T& result) {
  call.has("json") ? write_json(print, result) : write_text(print, result);
}

/// The same, after writing its page if `--html` asks for one.
/// @param for_page makes what the page shows.
template <class T, class Make>
void print_report_and_page(const Call& call, const T& result, const Make& for_page) {
  const auto page = call.text("html");
  if (page) write_outputs(call, {{*page, [&](const Sink& sink) { write_page(sink, for_page()); }}});
  if (page != "-") print_report(call, result);
}

template <class T>
void print_report_and_page(const Call& call, const T& result) {
  print_report_and_page(call, result, [&]() -> const T& { return result; });
}

/// As `check_output`, for the model that `--output` names, if it is given.
void check_model_output(const Call& call, Count replaceable = 0);
/// Tells the notices, and saves the model if `--output` is given.
void write_model_output(const Call& call, const Result<Model>& made);

}  // namespace cubesvd::app
