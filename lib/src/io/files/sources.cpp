#include <fmt/format.h>

#include <filesystem>

#include "cubesvd/base/error.hpp"
#include "cubesvd/io/input.hpp"
#include "cubesvd/io/output_file.hpp"

namespace cubesvd {
namespace {

void add_source_file(const std::filesystem::path& path, Sources& sources) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(path, error);
  const bool anyone_may_read =
      !error &&
      (status.permissions() & std::filesystem::perms::others_read) != std::filesystem::perms::none;
  if (!anyone_may_read) sources.is_private = true;
  if (std::filesystem::is_regular_file(status))
    sources.files.push_back(std::filesystem::absolute(path, error));
}

}  // namespace

Sources sources_at(std::span<const std::string> paths) {
  Sources sources{.is_private = false};
  for (const std::string& path : paths) {
    add_source_file(path == "-" ? "/dev/stdin" : path, sources);
    // A path that is no folder gives an error here, and so no entries.
    std::error_code error;
    for (std::filesystem::recursive_directory_iterator entry(path, error), end; entry != end;
         entry.increment(error)) {
      if (entry->path().filename().string().starts_with('.')) {
        entry.disable_recursion_pending();
      } else {
        add_source_file(entry->path(), sources);
      }
    }
  }
  return sources;
}

Sources Input::sources() const {
  if (tensor != nullptr) return tensor->schema().sources;
  return paths.empty() ? Sources{} : sources_at(paths);
}

void require_not_a_source(const std::string& path, const Sources& sources) {
  std::error_code error;
  if (!std::filesystem::exists(path, error)) return;
  for (const std::string& source : sources.files) {
    if (std::filesystem::equivalent(source, path, error))
      throw InvalidArgument(
          fmt::format("{} is the input, and would be lost; choose another output", path));
  }
}

}  // namespace cubesvd
