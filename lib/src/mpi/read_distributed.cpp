#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/parallel.hpp"
#include "cubesvd/base/checked.hpp"
#include "cubesvd/data/text.hpp"
#include "cubesvd/io/read.hpp"
#include "cubesvd/mpi/distributed.hpp"
#include "data/repeats.hpp"
#include "io/columns/column_reader.hpp"
#include "io/tables/display_names.hpp"
#include "io/tensors/tns.hpp"
#include "mpi/exchange.hpp"

namespace cubesvd::mpi {
namespace {

void require_tns_file(const std::string& path) {
  const Format format = format_by_name(path);
  if (format != Format::tns && format != Format::sptensor && format != Format::automatic)
    throw InvalidArgument(fmt::format("{} is not a .tns file; convert it to one", path));
  if (std::error_code error; path == "-" || std::filesystem::is_other(path, error))
    throw InvalidArgument("several processes need files, and cannot share a pipe");
}

std::vector<IndexedEntries> read_own_parts(const Job& job, std::span<const std::string> paths,
                                           const InputOptions& options, const Context& context) {
  constexpr std::string_view kRank = "{rank}";
  std::vector<IndexedEntries> parts;
  for (Count number = 0; number < paths.size(); ++number) {
    std::string path = paths[number];
    require_tns_file(path);
    const bool is_whole = path.find(kRank) != std::string::npos || paths.size() >= job.size();
    if (is_whole && path.find(kRank) == std::string::npos && number % job.size() != job.rank())
      continue;
    while (path.find(kRank) != std::string::npos)
      path.replace(path.find(kRank), kRank.size(), std::to_string(job.rank()));
    parts.push_back(
        read_tns_share(path, is_whole ? Share{} : Share{job.rank(), job.size()}, options, context));
    if (parts.back().entries.size() == 0) parts.pop_back();
  }
  return parts;
}

Mode common_order(Job& job, const std::vector<IndexedEntries>& parts) {
  const auto order = static_cast<Mode>(
      largest_of(job, parts.empty() ? 0 : static_cast<double>(parts[0].indices.size())));
  if (order == 0) throw DataError("the input has no entries");
  return order;
}

}  // namespace

Result<DistributedData> read_distributed(Job& job, std::span<const std::string> paths,
                                         const InputOptions& options, const Context& context) {
  std::vector<IndexedEntries> parts = read_own_parts(job, paths, options, context);
  const Mode order = common_order(job, parts);
  const ThreadScope threads(context);
  auto [labels, entries] = join_parts(std::move(parts), order,
                                      [&](const FileIndices& own) { return union_of(job, own); });
  Result<DistributedData> result{{std::move(labels)}};
  auto& [modes, tensor, schema] = result.value;
  schema.missing = options.missing;
  schema.repeats = repeats_of_values(options);
  const auto lines = static_cast<Count>(sum_of(job, static_cast<double>(entries.size())));
  tensor = distribute(job, shape_of(modes), std::move(entries), options.missing == Missing::ignore,
                      context, schema.repeats);
  std::vector<std::string>& notices = result.report.notices;
  if (lines > tensor->entries())
    notices.push_back(describe_merge(lines - tensor->entries(), schema.repeats));
  for (const NamesFile& file : options.names) {
    Vocabulary& named = modes[find_mode(modes, file.mode)];
    named =
        named.with_details(result.report.take(read_display_names(named, file, options, context)));
  }
  return result;
}

}  // namespace cubesvd::mpi
