#include "cubesvd/tasks/cluster.hpp"

#include <fmt/format.h>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/filters.hpp"
#include "cubesvd/io/csv.hpp"
#include "cubesvd/io/read.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "cubesvd/tasks/convert.hpp"

namespace cubesvd {
namespace {

void write_members(const Sink& sink, const Vocabularies& modes, const Coclustering& clustering) {
  sink("mode,label,group\n");
  for (Mode mode = 0; mode < modes.size(); ++mode) {
    const auto& groups = clustering.groups[mode];
    for (Index i = 0; i < groups.size(); ++i)
      sink(fmt::format("{},{},{}\n", csv_field(modes[mode].name()), csv_field(modes[mode].shown(i)),
                       groups[i] + 1));
  }
}

}  // namespace

Result<Clusters> cluster(Dataset data, const ClusterOptions& options, const Context& context) {
  if (data.schema().missing == Missing::ignore)
    throw InvalidArgument("co-clustering cannot ignore missing cells; pass `missing=zero`");
  data = as_sparse(std::move(data), context);
  Result<Coclustering> found = cocluster(data.sparse(), options.clustering, context);
  const Vocabularies& modes = data.modes();
  const Coclustering& clustering = found.value;

  Outputs outputs;
  const auto add_tensor = [&](const std::string& path, Dataset tensor) {
    const Format format =
        format_by_name(path) == Format::automatic ? Format::table : Format::automatic;
    std::ranges::move(found.report.take(convert(std::make_shared<const Dataset>(std::move(tensor)),
                                                path, format, context)),
                      std::back_inserter(outputs));
  };
  if (options.blocks_file)
    add_tensor(*options.blocks_file,
               {numbered_like(modes, clustering.blocks.shape()), clustering.blocks});
  if (options.approximation_file)
    add_tensor(*options.approximation_file, {modes, reconstruct(clustering, context)});
  if (options.members_file)
    outputs.push_back({*options.members_file, [modes, clustering](const Sink& sink) {
                         write_members(sink, modes, clustering);
                       }});
  return {{modes, data.values().size(), norm(data.values()), std::move(found.value), options.listed,
           std::move(outputs)},
          std::move(found.report)};
}

}  // namespace cubesvd
