#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <filesystem>

#include "base/parallel.hpp"
#include "cubesvd/base/checked.hpp"
#include "cubesvd/data/text.hpp"
#include "cubesvd/io/output_file.hpp"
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

constexpr std::string_view kRankMark = "{rank}";

std::string path_for_rank(std::string path, std::string_view rank) {
  while (path.find(kRankMark) != std::string::npos)
    path.replace(path.find(kRankMark), kRankMark.size(), rank);
  return path;
}

// A shard whose number is not the rank of any process would silently be left out.
void require_no_unread_shard(const Job& job, const std::string& pattern) {
  const std::string before_number = pattern.substr(0, pattern.find(kRankMark));
  const std::string folder = before_number.substr(0, before_number.rfind('/') + 1);
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder + ".", error)) {
    const std::string name = folder + entry.path().filename().string();
    if (!name.starts_with(before_number)) continue;
    Count number = 0;
    std::from_chars(name.data() + before_number.size(), name.data() + name.size(), number);
    const std::string shard = path_for_rank(pattern, std::to_string(number));
    if (number >= job.size() && std::filesystem::exists(shard, error))
      throw InvalidArgument(
          fmt::format("no process would read {}; start one for each shard, or list the files "
                      "without {}",
                      shard, kRankMark));
  }
}

std::vector<IndexedEntries> read_own_parts(const Job& job, std::span<const std::string> paths,
                                           const InputOptions& options, const Context& context) {
  std::vector<IndexedEntries> parts;
  for (Count number = 0; number < paths.size(); ++number) {
    require_tns_file(paths[number]);
    const bool is_shard = paths[number].find(kRankMark) != std::string::npos;
    if (is_shard) require_no_unread_shard(job, paths[number]);
    const bool is_round_robin = !is_shard && paths.size() >= job.size();
    if (is_round_robin && number % job.size() != job.rank()) continue;
    const Share share = is_shard || is_round_robin ? Share{} : Share{job.rank(), job.size()};
    parts.push_back(read_tns_share(path_for_rank(paths[number], std::to_string(job.rank())), share,
                                   options, context));
    if (parts.back().entries.size() == 0) parts.pop_back();
  }
  return parts;
}

// The process that writes the model sees only its own files, so the sources count as private if
// they are private on any process.
Sources common_sources(Job& job, std::span<const std::string> paths, const InputOptions& options) {
  std::vector<std::string> own;
  for (const std::string& path : paths)
    own.push_back(path_for_rank(path, std::to_string(job.rank())));
  Sources sources = sources_at(own);
  for (const NamesFile& file : options.names) sources.add(file.input().sources());
  sources.is_private = largest_of(job, sources.is_private ? 1 : 0) > 0;
  return sources;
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
  schema.sources = common_sources(job, paths, options);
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
