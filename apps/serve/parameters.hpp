#pragma once

#include "common/json.hpp"
#include "cubesvd/commands/arguments.hpp"
#include "cubesvd/model/snapshot.hpp"
#include "serve/http.hpp"

// A request's named values. Each function throws InvalidArgument, with the cause.
namespace cubesvd::app {

/// Refuses a parameter that is not among `names`, is given too often, or is not UTF-8.
void require_known(const Parameters& parameters, const std::vector<std::string_view>& names);

/// Empty if it is not given.
[[nodiscard]] std::string value_of(const Parameters& parameters, const std::string& name);
[[nodiscard]] std::string required(const Parameters& parameters, const std::string& name);
[[nodiscard]] std::vector<std::string> values_of(const Parameters& parameters,
                                                 const std::string& name);
[[nodiscard]] bool is_set(const Parameters& parameters, const std::string& name);

/// Moves the parameters with these names out of `parameters`, and returns them.
[[nodiscard]] Parameters take(Parameters& parameters, const std::vector<std::string_view>& names);
/// Takes out "ids" and "names", which list the modes whose labels are ids or display names.
[[nodiscard]] LabelKinds take_kinds(Parameters& parameters, const Model& model);
/// Takes out the options that the option table marks as served, such as "prefix".
[[nodiscard]] Arguments take_served_options(Parameters& parameters);

[[nodiscard]] nlohmann::json parse_body(const std::string& body);
/// A JSON value as the parameter of this name would spell it.
[[nodiscard]] std::string text_of(const std::string& name, const nlohmann::json& value);
/// The members of an object. An id may be a number, and a list repeats its name.
[[nodiscard]] Parameters parameters_of(const nlohmann::json& object);

/// A body that is a JSON object with one list.
struct ListBody {
  /// @param example of such a body, for the error.
  ListBody(const std::string& body, const std::string& list, std::string_view example,
           const Parameters& in_url);

  nlohmann::json items;
  /// The other members, and the parameters of the URL.
  Parameters shared;
};

}  // namespace cubesvd::app
