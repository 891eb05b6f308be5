#include "serve/parameters.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

#include "cubesvd/base/error.hpp"
#include "cubesvd/commands/option_table.hpp"
#include "cubesvd/data/text.hpp"
#include "cubesvd/model/queries.hpp"

namespace cubesvd::app {
namespace {

constexpr Count kMaxRepeats = 100;
constexpr Count kMaxListed = 1000;

const std::vector<OptionSpec>& served_options() {
  static const std::vector<OptionSpec> served = [] {
    std::vector<OptionSpec> options = command_spec("recommend").sections.front().options;
    std::erase_if(options, [](const OptionSpec& option) { return !option.has(kServed); });
    return options;
  }();
  return served;
}

const OptionSpec* served_option(std::string_view name) {
  const auto found = std::ranges::find(served_options(), name, &OptionSpec::id);
  return found == served_options().end() ? nullptr : &*found;
}

bool may_repeat(std::string_view name) {
  if (const OptionSpec* option = served_option(name)) return option->has(kRepeats);
  return name == "given" || name == "ids" || name == "names";
}

}  // namespace

// A mistyped name would otherwise get a plausible answer to another question.
void require_known(const Parameters& parameters, const std::vector<std::string_view>& names) {
  for (const auto& [name, value] : parameters) {
    if (std::ranges::count(names, name) == 0)
      throw InvalidArgument(fmt::format("there is no parameter {}; there are {}", in_quotes(name),
                                        fmt::join(names, ", ")));
    const Count most = may_repeat(name) ? kMaxRepeats : 1;
    if (parameters.count(name) > most)
      throw InvalidArgument(fmt::format("{} may be given {} at most", name, counted(most, "time")));
    if (!is_utf8(value)) throw InvalidArgument(name + " must be UTF-8");
  }
}

std::string value_of(const Parameters& parameters, const std::string& name) {
  const auto found = parameters.find(name);
  return found == parameters.end() ? "" : found->second;
}

std::string required(const Parameters& parameters, const std::string& name) {
  std::string value = value_of(parameters, name);
  if (value.empty()) throw InvalidArgument(name + " is required");
  return value;
}

std::vector<std::string> values_of(const Parameters& parameters, const std::string& name) {
  std::vector<std::string> values;
  for (auto [one, end] = parameters.equal_range(name); one != end; ++one)
    values.push_back(one->second);
  return values;
}

bool is_set(const Parameters& parameters, const std::string& name) {
  if (!parameters.contains(name)) return false;
  const std::string value = value_of(parameters, name);
  if (value.empty() || value == "true" || value == "1") return true;
  if (value != "false" && value != "0") throw InvalidArgument(name + " must be true or false");
  return false;
}

Parameters take(Parameters& parameters, const std::vector<std::string_view>& names) {
  Parameters taken;
  for (const std::string_view name : names) {
    while (auto node = parameters.extract(std::string(name))) taken.insert(std::move(node));
  }
  require_known(taken, names);
  return taken;
}

Arguments take_served_options(Parameters& parameters) {
  Arguments::Values values;
  for (const OptionSpec& option : served_options()) {
    if (!parameters.contains(option.id)) continue;
    const Parameters taken = take(parameters, {option.id});
    if (option.type != OptionType::flag || is_set(taken, option.id))
      values[option.id] = values_of(taken, option.id);
  }
  return {std::move(values), Arguments::Source::program};
}

LabelKinds take_kinds(Parameters& parameters, const Model& model) {
  LabelKinds kinds{};
  for (const auto& [name, list] : take(parameters, {"ids", "names"})) {
    const LabelKind kind = name == "ids" ? LabelKind::id : LabelKind::name;
    std::istringstream modes(list);
    for (std::string mode; std::getline(modes, mode, ',');) {
      LabelKind& mode_kind = kinds.at(mode_named(model, std::string(trim(mode))));
      if (mode_kind != LabelKind::either && mode_kind != kind)
        throw InvalidArgument(in_quotes(mode) + " is in both ids and names");
      mode_kind = kind;
    }
  }
  return kinds;
}

nlohmann::json parse_body(const std::string& body) {
  nlohmann::json json = nlohmann::json::parse(body, nullptr, /*allow_exceptions=*/false);
  if (json.is_discarded()) throw InvalidArgument("the body is not JSON");
  return json;
}

std::string text_of(const std::string& name, const nlohmann::json& value) {
  if (value.is_string()) return value.get<std::string>();
  const OptionSpec* option = served_option(name);
  const bool is_flag = value.is_boolean() && option != nullptr && option->type == OptionType::flag;
  // Unlike an id, a time may have a fraction.
  const bool is_time = value.is_number() && name == "time";
  if (!value.is_number_integer() && !is_flag && !is_time)
    throw InvalidArgument(fmt::format("{} must be a string or a whole number", in_quotes(name)));
  return value.dump();
}

Parameters parameters_of(const nlohmann::json& object) {
  if (!object.is_object()) throw InvalidArgument("it must be an object");
  Parameters parameters;
  const auto add = [&](const std::string& name, const nlohmann::json& value) {
    if (!value.is_null()) parameters.emplace(name, text_of(name, value));
  };
  for (const auto& [name, value] : object.items()) {
    if (!may_repeat(name) || !value.is_array()) {
      add(name, value);
      continue;
    }
    for (const auto& item : value) add(name, item);
  }
  return parameters;
}

ListBody::ListBody(const std::string& body, const std::string& list, std::string_view example,
                   const Parameters& in_url) {
  nlohmann::json rest = parse_body(body);
  if (!rest.contains(list) || !rest[list].is_array())
    throw InvalidArgument(fmt::format("the body must be like {}", example));
  items = std::move(rest[list]);
  if (items.size() > kMaxListed)
    throw InvalidArgument(fmt::format("a batch holds at most {} {}", kMaxListed, list));
  shared = parameters_of(rest);
  shared.insert(in_url.begin(), in_url.end());
}

}  // namespace cubesvd::app
