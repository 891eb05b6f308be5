#include "questions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "cubesvd/reports/reports.hpp"
#include "serve/parameters.hpp"

namespace cubesvd::app {
namespace {

constexpr Count kMaxResults = 100;
Count count_of(const Parameters& parameters, Count usual) {
  if (!parameters.contains("n")) return usual;
  const double count = to_number(value_of(parameters, "n")).value_or(0);
  if (!(count >= 1 && count <= kMaxResults && count == std::floor(count)))
    throw InvalidArgument(fmt::format("n must be a whole number from 1 to {}", kMaxResults));
  return static_cast<Count>(count);
}

// Takes them out of `parameters`.
AnswerOptions take_answer_options(Parameters& parameters) {
  const Parameters own = take(parameters, {"prefix", "exclude", "explain", "keep-known"});
  return {value_of(own, "prefix"), values_of(own, "exclude"), is_set(own, "keep-known"),
          is_set(own, "explain")};
}

std::pair<Request, Count> request_of(const Parameters& parameters, Count usual_count) {
  require_known(parameters, {"user", "item", "given", "n"});
  Request request{value_of(parameters, "user"), value_of(parameters, "item"),
                  values_of(parameters, "given")};
  if (request.user.empty() && request.item.empty() && request.given.empty())
    throw InvalidArgument("one of given, user or item is required");
  return {std::move(request), count_of(parameters, usual_count)};
}

void count_labels(const Snapshot& model, std::string_view user, std::string_view item,
                  ServiceMetrics& metrics) {
  if (!model.base().recommender) return;
  for (const auto& [mode, label] : {std::pair(kUser, user), {kItem, item}}) {
    if (!label.empty()) metrics.count_label(mode, model.has_label(mode, label));
  }
}

}  // namespace

std::string answer_recommend(const Snapshot& current, Parameters parameters,
                             ServiceMetrics& metrics) {
  const Snapshot model = current.reading(take_kinds(parameters, current.base()));
  const AnswerOptions options = take_answer_options(parameters);
  const auto [request, count] = request_of(parameters, 5);
  count_labels(model, request.user, request.item, metrics);
  return json_of(recommend(model, request, count, Hints::spelling, options));
}

std::string answer_predict(const Snapshot& current, Parameters parameters,
                           ServiceMetrics& metrics) {
  const Model& base = current.base();
  const Snapshot model = current.reading(take_kinds(parameters, base));
  const AnswerOptions options = take_answer_options(parameters);
  const Mode mode = mode_named(base, required(parameters, "mode"));
  const std::vector<std::string> own_names = names_of(base.modes);
  std::vector<std::string_view> names(own_names.begin(), own_names.end());
  for (const char* role : {"user", "item", "tag"}) {
    if (base.recommender && std::ranges::count(names, role) == 0) names.emplace_back(role);
  }
  names.insert(names.end(), {"mode", "n"});
  require_known(parameters, names);
  std::vector<std::string> at(base.modes.size());
  for (const auto& [name, label] : parameters) {
    if (name == "mode" || name == "n") continue;
    const Mode given = mode_named(base, name);
    if (given == mode || !at[given].empty())
      throw InvalidArgument(
          fmt::format("{} is the mode to rank, or has two labels", in_quotes(name)));
    at[given] = label;
  }
  count_labels(model, at[kUser] == "*" ? "" : at[kUser], at[kItem] == "*" ? "" : at[kItem],
               metrics);
  return json_of(rank_labels(model, mode, at, count_of(parameters, 5), Hints::spelling, options));
}

std::string answer_similar(const Snapshot& current, Parameters parameters) {
  const Snapshot model = current.reading(take_kinds(parameters, current.base()));
  require_known(parameters, {"mode", "label", "n"});
  const Mode mode = mode_named(model.base(), required(parameters, "mode"));
  return json_of(similar(model, mode, required(parameters, "label"), count_of(parameters, 10)));
}

Batch::Batch(const Snapshot& current, const Parameters& parameters, const std::string& body,
             ServiceMetrics& metrics)
    : recommender_(current) {
  auto [requests, shared] = ListBody(
      body, "requests", R"({"requests": [{"user": "ada", "item": "photo7"}], "n": 5})", parameters);
  const Snapshot model = current.reading(take_kinds(shared, current.base()));
  recommender_ = BatchRecommender(model, take_answer_options(shared));
  require_known(shared, {"n"});
  const Count count = count_of(shared, 5);
  for (const nlohmann::json& request : requests) {
    try {
      requests_.push_back(request_of(parameters_of(request), count));
    } catch (const InvalidArgument& error) {
      throw InvalidArgument(fmt::format("request {}: {}", requests_.size() + 1, error.what()));
    }
  }
  for (const auto& [request, own_count] : requests_)
    count_labels(model, request.user, request.item, metrics);
}

std::optional<std::string> Batch::step() {
  if (answered_ == requests_.size()) return std::move(json_.append("]}\n"));
  const auto& [request, count] = requests_[answered_];
  json_.append(answered_++ > 0 ? "," : "")
      .append(trim(json_of(recommender_.answer(request, count))));
  return std::nullopt;
}

}  // namespace cubesvd::app
