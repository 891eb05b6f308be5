#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace cubesvd {

/// Diagnostics of a decomposition, other than its fit. Each method sets the ones that apply to it.
struct Measures {
  /// The core consistency diagnostic of a CP model, in percent (Bro and Kiers 2003).
  std::optional<double> core_consistency;
  /// How alike the components of the random starts are, from 0 to 1.
  std::optional<double> start_agreement;
  /// Set only for a Poisson model.
  std::optional<double> log_likelihood;

  // The rest are set only for a model that fills in missing cells.
  /// The penalty on the components' weights, in the units of the values.
  std::optional<double> ridge;
  /// The error on known cells that were held out, and the error of predicting the mean.
  std::optional<double> held_out_rmse;
  std::optional<double> held_out_rmse_of_mean;
  /// How many of the components are only an offset for each label of one mode.
  std::optional<double> offset_components;
  /// The ends of a rating scale. Predictions are clamped to this range.
  std::optional<double> floor;
  std::optional<double> ceiling;

  bool operator==(const Measures&) const = default;
};

struct NamedMeasure {
  std::string_view name;
  std::optional<double> Measures::*member;
};

/// The names that the measures have in JSON and in a model file.
inline constexpr std::array<NamedMeasure, 9> kNamedMeasures{{
    {"ceiling", &Measures::ceiling},
    {"core_consistency", &Measures::core_consistency},
    {"floor", &Measures::floor},
    {"held_out_rmse", &Measures::held_out_rmse},
    {"held_out_rmse_of_mean", &Measures::held_out_rmse_of_mean},
    {"log_likelihood", &Measures::log_likelihood},
    {"offset_components", &Measures::offset_components},
    {"ridge", &Measures::ridge},
    {"start_agreement", &Measures::start_agreement},
}};

}  // namespace cubesvd
