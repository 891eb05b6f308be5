#pragma once

#include <fmt/format.h>

#include "cubesvd/base/types.hpp"

// The names of a model file's members, which docs/reference/model-file.md describes.
namespace cubesvd {

inline constexpr const char* kManifest = "manifest.json";
inline constexpr const char* kTimes = "times.npy";
inline constexpr const char* kEventValues = "event_values.npy";
inline constexpr const char* kRowCounts = "row_counts.npy";

inline std::string labels_name(Mode mode) { return fmt::format("labels{}.json", mode); }
inline std::string names_name(Mode mode) { return fmt::format("names{}.json", mode); }
inline std::string idf_name(Mode mode) { return fmt::format("idf{}.npy", mode); }
inline std::string means_name(Mode mode) { return fmt::format("means{}.npy", mode); }
inline std::string deviations_name(Mode mode) { return fmt::format("deviations{}.npy", mode); }
inline std::string factor_name(Mode mode) { return fmt::format("factor{}.npy", mode); }

inline std::string taggings_name(Mode mode) { return fmt::format("taggings{}.npy", mode); }
inline std::string rows_name(Mode mode) { return fmt::format("rows{}.npy", mode); }
inline std::string events_name(Mode mode) { return fmt::format("events{}.npy", mode); }
inline std::string known_cells_name(Mode mode) { return fmt::format("known{}.npy", mode); }
inline std::string usage_name(Mode mode) { return fmt::format("usage{}.npy", mode); }
inline std::string user_counts_name(Mode mode) { return fmt::format("witnesses{}.npy", mode); }
inline std::string owners_name(Mode mode) { return fmt::format("owners{}.npy", mode); }
inline std::string part_name(std::string_view part) { return fmt::format("{}.npy", part); }

}  // namespace cubesvd
