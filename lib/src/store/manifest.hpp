#pragma once

#include <nlohmann/json.hpp>

#include "cubesvd/base/options.hpp"
#include "cubesvd/data/schema.hpp"

// The parts of a model's manifest. A reader throws DataError or a JSON exception if one is wrong.
namespace cubesvd {

using Manifest = nlohmann::json;

[[nodiscard]] Manifest to_manifest(const Settings& settings);
[[nodiscard]] Settings read_settings(const Manifest& options);

[[nodiscard]] Manifest to_manifest(const Schema& schema);
[[nodiscard]] Schema read_schema(const Manifest& json);
[[nodiscard]] Manifest to_manifest(const LabelType& type);
[[nodiscard]] LabelType read_label_type(const Manifest& json);
[[nodiscard]] TimeUnit read_time_unit(const Manifest& name);

/// Rewrites the manifest of an older format as the present one has it. The other members of the
/// file have not changed.
void migrate(Manifest& manifest);

}  // namespace cubesvd
