#include "cubesvd/io/convert.hpp"

#include <fmt/format.h>

#include "commands.hpp"
#include "common/input.hpp"
#include "common/output.hpp"
#include "common/summary.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/io/read.hpp"

namespace cubesvd::app {
namespace {

void run_convert(const Call& call) {
  const std::string output = call.required("output");
  const Format format = format_option(call, "to").value_or(format_by_name(output));
  if (format == Format::automatic)
    throw InvalidArgument("the output's name does not tell its format; give --to");
  check_output(call, output);
  const Dataset data = read_input(call);
  const std::vector<std::string> files = write_data(call, data, output, format);
  if (output == "-") return;
  if (!call.has("json")) return call.notify(fmt::format("wrote {}", fmt::join(files, ", ")));
  Json json = summary_json(data);
  json["files"] = files;
  print_json(json);
}

}  // namespace

Command convert_command() {
  return {.name = "convert",
          .usage = "INPUT... -o FILE [--to FORMAT]",
          .summary = "Write data as .tns, sptensor, Matrix Market, .npy or CSV",
          .most_operands = Command::kAny,
          .groups = {{"Options",
                      {{"output,o", "FILE",
                        "labels that the format cannot hold go to FILE.mode1.csv and so on"},
                       {"to", "FORMAT",
                        "table, tns, sptensor, mtx or npy (default: by the file's name)"}}},
                     input_option_group()},
          .examples = {"tags.csv -o tags.tns.gz", "links.csv --columns source,target -o links.mtx",
                       "cube.npy --to sptensor -o cube.tns"},
          .run = run_convert};
}

}  // namespace cubesvd::app
