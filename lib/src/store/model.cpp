#include "cubesvd/store/model.hpp"

namespace cubesvd {

Result<Model> decompose(const Dataset& data, const HosvdOptions& options, const Context& context) {
  auto [result, report] = hosvd(*make_operator(data), options, context);
  Settings settings{{"seed", options.seed}};
  if (!options.ranks.empty()) settings["rank"] = options.ranks;
  if (options.energy) settings["energy"] = *options.energy;
  const double norm = result.norm;
  return {
      {"hosvd", std::move(settings), data.modes(), data.values().size(), norm, std::move(result)},
      std::move(report)};
}

}  // namespace cubesvd
