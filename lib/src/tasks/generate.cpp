#include "cubesvd/tasks/generate.hpp"

#include <fmt/format.h>

#include "cubesvd/io/read.hpp"

namespace cubesvd {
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

}  // namespace

GeneratedFile generate(const GeneratorOptions& options, const std::string& path,
                       const Context& context) {
  const bool is_tns = format_by_name(path) == Format::tns;
  const auto produce = [options, is_tns, context](const Sink& sink) {
    if (!is_tns) sink("user,picture,tag,time\n");
    generate_taggings(
        options, [&](const auto& tagging) { sink(is_tns ? tns_line(tagging) : csv_line(tagging)); },
        context);
  };
  return {generated_size(options), {path, produce}};
}

}  // namespace cubesvd
