#pragma once

#include "common/json.hpp"
#include "cubesvd/commands/arguments.hpp"
#include "cubesvd/model/snapshot.hpp"
#include "serve/http.hpp"

// A request's named values. Each function throws InvalidArgument, with the cause.
namespace cubesvd::app {

/// Refuses a parameter that is not among `names`, is given too often, or is not UTF-8.
void require_known(const Parameters& parameters, const std::vector<std::string_view>& names);

/// The parameter's value, or an empty string if the parameter is absent.
[[nodiscard]] std::string value_of(const Parameters& parameters, const std::string& name);
[[nodiscard]] std::string required(const Parameters& parameters, const std::string& name);
[[nodiscard]] std::vector<std::string> values_of(const Parameters& parameters,
                                                 const std::string& name);
/// Reads a boolean parameter. A name without a value means true, and an absent one false.
[[nodiscard]] bool is_set(const Parameters& parameters, const std::string& name);

/// Moves the parameters with these names out of `parameters`, and returns them.
[[nodiscard]] Parameters take(Parameters& parameters, const std::vector<std::string_view>& names);
/// Takes out "ids" and "names", which list the modes whose labels are ids or display names.
[[nodiscard]] LabelKinds take_kinds(Parameters& parameters, const Model& model);
/// Takes out the options that the option table marks as served, such as "prefix".
[[nodiscard]] Arguments take_served_options(Parameters& parameters);

[[nodiscard]] nlohmann::json parse_body(const std::string& body);
/// Converts a JSON value to the text that the parameter `name` would have in a URL.
[[nodiscard]] std::string text_of(const std::string& name, const nlohmann::json& value);
/// Converts the members of a JSON object to parameters. An id may be a number, and an array becomes
/// a repeated parameter.
[[nodiscard]] Parameters parameters_of(const nlohmann::json& object);

/// A body that is a JSON object with one list.
struct ListBody {
  /// @param list the name of the member that holds the list.
  /// @param example a valid body, which the error message shows.
  ListBody(const std::string& body, const std::string& list, std::string_view example,
           const Parameters& in_url);

  nlohmann::json items;
  /// The parameters that apply to all items: the body's other members, and those of the URL.
  Parameters shared;
};

}  // namespace cubesvd::app
