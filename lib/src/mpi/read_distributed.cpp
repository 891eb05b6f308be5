#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "cubesvd/base/checked.hpp"
#include "cubesvd/data/text.hpp"
#include "cubesvd/io/read.hpp"
#include "cubesvd/mpi/distributed.hpp"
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
  if (std::ranges::any_of(parts,
                          [&](const IndexedEntries& part) { return part.indices.size() != order; }))
    throw DataError("the inputs differ in their number of modes");
  return order;
}

template <class T>
void move_onto(Buffer<T>& all, Buffer<T> more) {
  if (all.empty()) return all.swap(more);
  all.resize(all.size() + more.size());
  std::ranges::copy_backward(more, all.end());
}

// Numbers the indices of all processes together, and moves the coordinates onto `coordinates`.
Vocabulary join_mode(Job& job, std::vector<IndexedEntries>& parts, Mode mode,
                     Buffer<Index>& coordinates) {
  std::vector<std::uint64_t> own;
  for (const IndexedEntries& part : parts) {
    std::vector<std::uint64_t> merged;
    std::ranges::set_union(own, part.indices[mode], std::back_inserter(merged));
    own = std::move(merged);
  }
  const std::vector<std::uint64_t> all = union_of(job, own);
  for (auto& [entries, indices] : parts) {
    std::vector<Index> places;
    for (const std::uint64_t index : indices[mode])
      places.push_back(narrow<Index>(std::ranges::lower_bound(all, index) - all.begin()));
    for (Index& coordinate : entries.coordinates[mode]) coordinate = places[coordinate];
    move_onto(coordinates, std::move(entries.coordinates[mode]));
  }
  return Vocabulary::of_numbers(mode, all);
}

}  // namespace

Result<DistributedData> read_distributed(Job& job, std::span<const std::string> paths,
                                         const InputOptions& options, const Context& context) {
  std::vector<IndexedEntries> parts = read_own_parts(job, paths, options, context);
  Entries entries(common_order(job, parts));
  Result<DistributedData> result;
  auto& [modes, tensor, schema] = result.value;
  schema.missing = options.missing;
  for (auto& coordinates : entries.coordinates)
    modes.push_back(join_mode(job, parts, modes.size(), coordinates));
  for (IndexedEntries& part : parts) move_onto(entries.values, std::move(part.entries.values));

  const auto lines = static_cast<Count>(sum_of(job, static_cast<double>(entries.size())));
  tensor = distribute(job, shape_of(modes), std::move(entries), options.missing == Missing::ignore,
                      context);
  std::vector<std::string>& notices = result.report.notices;
  if (lines > tensor->entries())
    notices.push_back(
        fmt::format("merged {}: values with the same labels are summed",
                    counted(lines - tensor->entries(), "repeated entry", "repeated entries")));
  for (const NamesFile& file : options.names) {
    Vocabulary& labels = modes[find_mode(modes, file.mode)];
    labels =
        labels.with_details(result.report.take(read_display_names(labels, file, options, context)));
  }
  return result;
}

}  // namespace cubesvd::mpi
