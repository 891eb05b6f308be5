#include <fmt/format.h>

#include "commands.hpp"
#include "common/json.hpp"
#include "common/output.hpp"
#include "cubesvd/data/generator.hpp"

namespace cubesvd::app {
namespace {

std::string tns_line(const GeneratedTagging& tagging) {
  const auto [user, picture, tag] = tagging.cell;
  return fmt::format("{} {} {} 1\n", user + 1, picture + 1, tag + 1);
}

std::string csv_line(const GeneratedTagging& tagging) {
  const auto [user, picture, tag] = tagging.cell;
  return fmt::format("{},{},{},{}\n", generated_label(0, user), generated_label(1, picture),
                     generated_label(2, tag), tagging.time);
}

void run_generate(const Call& call) {
  std::ignore = call.choice("like", {"artigo"});
  const GeneratorOptions options{call.number("scale").value_or(1),
                                 call.integer("entries", 1, Command::kAny), call.seed()};
  const GeneratedSize size = generated_size(options);
  const std::string path = call.required("output");
  const bool is_tns = path.ends_with(".tns") || path.ends_with(".tns.gz");
  write_output(path, [&](const Sink& sink) {
    if (!is_tns) sink("user,picture,tag,time\n");
    generate_taggings(
        options, [&](const auto& tagging) { sink(is_tns ? tns_line(tagging) : csv_line(tagging)); },
        call.context());
  });
  if (path == "-") return;
  if (call.has("json"))
    return print_json({{"file", path}, {"shape", size.shape}, {"entries", size.entries}});
  call.notify(fmt::format("wrote {} taggings of a {} tensor to {}", size.entries,
                          fmt::join(size.shape, " x "), path));
}

}  // namespace

Command generate_command() {
  return {.name = "generate",
          .usage = "--like artigo [--scale S] -o FILE",
          .summary = "Write synthetic taggings, heavy-tailed and with topics",
          .least_operands = 0,
          .most_operands = 0,
          .groups = {{"Options",
                      {{"like", "NAME",
                        "artigo: 1794 users x 23013 pictures x 78016 tags, 1739054 taggings"},
                       {"scale", "S", "multiplies each of those numbers (default: 1)"},
                       {"entries", "N", "the number of taggings, if it is not to follow the scale"},
                       {"output,o", "FILE",
                        "indices if it ends in .tns, else labelled CSV; .gz compresses it"}}}},
          .examples = {"--like artigo -o artigo.tns", "--like artigo --scale 0.05 -o tags.csv"},
          .run = run_generate};
}

}  // namespace cubesvd::app
