#include "questions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "cubesvd/reports/reports.hpp"

namespace cubesvd::app {
namespace {

constexpr Count kMaxResults = 100;
constexpr Count kMaxGiven = 100;
constexpr Count kMaxBatch = 1000;
constexpr Count kMaxLabel = 1024;

// A mistyped name would otherwise get a plausible answer to another question.
void require_known(const Parameters& parameters, const std::vector<std::string_view>& names) {
  for (const auto& [name, value] : parameters) {
    if (std::ranges::count(names, name) == 0)
      throw InvalidArgument(fmt::format("there is no parameter {}; there are {}", in_quotes(name),
                                        fmt::join(names, ", ")));
    if (const Count most = name == "given" || name == "exclude" ? kMaxGiven : 1;
        parameters.count(name) > most)
      throw InvalidArgument(fmt::format("{} may be given {} at most", name, counted(most, "time")));
    if (value.size() > kMaxLabel || !is_utf8(value))
      throw InvalidArgument(fmt::format("{} must be UTF-8 of at most {} bytes", name, kMaxLabel));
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

Count count_of(const Parameters& parameters, Count usual) {
  if (!parameters.contains("n")) return usual;
  const double count = to_number(value_of(parameters, "n")).value_or(0);
  if (!(count >= 1 && count <= kMaxResults && count == std::floor(count)))
    throw InvalidArgument(fmt::format("n must be a whole number from 1 to {}", kMaxResults));
  return static_cast<Count>(count);
}

std::vector<std::string> values_of(const Parameters& parameters, const std::string& name) {
  std::vector<std::string> values;
  for (auto [one, end] = parameters.equal_range(name); one != end; ++one)
    values.push_back(one->second);
  return values;
}

bool is_set(const Parameters& parameters, const std::string& name) {
  const std::string value = parameters.contains(name) ? value_of(parameters, name) : "false";
  if (value.empty() || value == "true" || value == "1") return true;
  if (value != "false" && value != "0") throw InvalidArgument(name + " must be true or false");
  return false;
}

// Takes them out of `parameters`.
AnswerOptions take_answer_options(Parameters& parameters) {
  const std::vector<std::string_view> names{"prefix", "exclude", "explain", "keep-known"};
  Parameters own;
  for (const std::string_view name : names) {
    while (auto node = parameters.extract(std::string(name))) own.insert(std::move(node));
  }
  require_known(own, names);
  return {value_of(own, "prefix"), values_of(own, "exclude"), is_set(own, "keep-known"),
          is_set(own, "explain")};
}

std::pair<Request, Count> request_of(const Parameters& parameters, Count usual_count) {
  require_known(parameters, {"user", "item", "given", "n"});
  Request request{value_of(parameters, "user"), value_of(parameters, "item"),
                  values_of(parameters, "given")};
  if (request.user.empty() && request.item.empty() && request.given.empty())
    throw InvalidArgument("user or item is required");
  return {std::move(request), count_of(parameters, usual_count)};
}

// The members of an object as parameters. An id may be a number, and a list repeats its name.
Parameters parameters_of(const nlohmann::json& object) {
  if (!object.is_object()) throw InvalidArgument("a request must be an object");
  Parameters parameters;
  const auto add = [&](const std::string& name, const nlohmann::json& value) {
    if (value.is_null()) return;
    if (!value.is_string() && !value.is_number_integer())
      throw InvalidArgument(fmt::format("{} must be a string or a whole number", in_quotes(name)));
    parameters.emplace(name, value.is_string() ? value.get<std::string>() : value.dump());
  };
  for (const auto& [name, value] : object.items()) {
    if (name != "given" || !value.is_array()) {
      add(name, value);
      continue;
    }
    for (const auto& item : value) add(name, item);
  }
  return parameters;
}

}  // namespace

std::string answer_recommend(const Model& model, Parameters parameters) {
  const AnswerOptions options = take_answer_options(parameters);
  const auto [request, count] = request_of(parameters, 5);
  return json_of(recommend(model, request, count, Hints::spelling, options));
}

std::string answer_predict(const Model& model, Parameters parameters) {
  const AnswerOptions options = take_answer_options(parameters);
  const std::vector<std::string> own_names = names_of(model.modes);
  std::vector<std::string_view> names(own_names.begin(), own_names.end());
  if (model.recommender) names.insert(names.end(), {"user", "item", "tag"});
  const auto mode_named = [&](std::string_view name) {
    return (std::ranges::find(names, name) - names.begin()) % model.modes.size();
  };
  const std::string ranked = required(parameters, "mode");
  const Mode mode =
      std::ranges::count(names, ranked) > 0 ? mode_named(ranked) : find_mode(model.modes, ranked);
  names.insert(names.end(), {"mode", "n"});
  require_known(parameters, names);
  std::vector<std::string> at(model.modes.size());
  for (const auto& [name, label] : parameters) {
    if (name == "mode" || name == "n") continue;
    if (mode_named(name) == mode || !at[mode_named(name)].empty())
      throw InvalidArgument(
          fmt::format("{} is the mode to rank, or has two labels", in_quotes(name)));
    at[mode_named(name)] = label;
  }
  return json_of(rank_labels(model, mode, at, count_of(parameters, 5), Hints::spelling, options));
}

std::string answer_similar(const Model& model, const Parameters& parameters) {
  require_known(parameters, {"mode", "label", "n"});
  const std::string mode = required(parameters, "mode");
  return json_of(similar(model, mode, required(parameters, "label"), count_of(parameters, 10)));
}

Batch::Batch(const Model& model, const Parameters& parameters, const std::string& body)
    : recommender_(model) {
  nlohmann::json rest = nlohmann::json::parse(body, nullptr, false);
  if (rest.is_discarded()) throw InvalidArgument("the body is not JSON");
  if (!rest.contains("requests") || !rest["requests"].is_array())
    throw InvalidArgument(
        R"(the body must be like {"requests": [{"user": "ada", "item": "photo7"}], "n": 5})");
  const nlohmann::json requests = std::move(rest["requests"]);
  if (requests.size() > kMaxBatch)
    throw InvalidArgument(fmt::format("a batch holds at most {} requests", kMaxBatch));
  Parameters shared = parameters_of(rest);
  shared.insert(parameters.begin(), parameters.end());
  require_known(shared, {"n"});
  const Count count = count_of(shared, 5);

  for (const nlohmann::json& request : requests) {
    try {
      requests_.push_back(request_of(parameters_of(request), count));
    } catch (const InvalidArgument& error) {
      throw InvalidArgument(fmt::format("request {}: {}", requests_.size() + 1, error.what()));
    }
  }
}

std::optional<std::string> Batch::step() {
  if (answered_ == requests_.size()) return std::move(json_.append("]}\n"));
  const auto& [request, count] = requests_[answered_];
  json_.append(answered_++ > 0 ? "," : "")
      .append(trim(json_of(recommender_.answer(request, count))));
  return std::nullopt;
}

}  // namespace cubesvd::app
