#pragma once

#include "reports/json.hpp"

// The parts of the `info` report that other reports reuse.
namespace cubesvd {

[[nodiscard]] Json tensor_json(const Vocabularies& modes, Count entries, double norm);
[[nodiscard]] Json summary_json(const Model& model);

/// The size, the method and the fit.
[[nodiscard]] std::vector<std::string> summary_lines(const Model& model);
/// What a reader should know before trusting the model: held-out errors and agreement of starts.
[[nodiscard]] std::vector<std::string> trust_lines(const Model& model);
/// Diagnostics for a reader who knows the method. Those that do not apply to the model are left
/// out.
[[nodiscard]] std::vector<std::string> diagnostic_lines(const Model& model);

/// Whether the factors can show uniqueness and overlap, which needs a least-squares fit to all
/// cells.
[[nodiscard]] bool has_cp_diagnosis(const Model& model);

/// @param agreement from 0 to 1.
[[nodiscard]] std::string describe_agreement(double agreement, std::string_view things);

}  // namespace cubesvd
