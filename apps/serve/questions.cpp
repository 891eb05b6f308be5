#include "questions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "cubesvd/base/error.hpp"
#include "cubesvd/commands/options.hpp"
#include "cubesvd/data/text.hpp"
#include "cubesvd/reports/reports.hpp"
#include "serve/parameters.hpp"

namespace cubesvd::app {
namespace {

constexpr Count kMaxResults = 100;
// Sets a column apart from a parameter of the same name: "at.n=7" is the label 7 in the column "n".
constexpr std::string_view kColumnPrefix = "at.";

Count result_count(const Parameters& parameters, Count default_count) {
  if (!parameters.contains("n")) return default_count;
  const double count = to_number(value_of(parameters, "n")).value_or(0);
  if (!(count >= 1 && count <= kMaxResults && count == std::floor(count)))
    throw InvalidArgument(fmt::format("n must be a whole number from 1 to {}", kMaxResults));
  return static_cast<Count>(count);
}

// The question of /recommend, which asks for the tags of a post.
Question recommendation_question(const Parameters& parameters) {
  require_known(parameters, {"user", "item", "given", "n"});
  Question question{value_of(parameters, "user"), value_of(parameters, "item"),
                    values_of(parameters, "given")};
  if (question.empty()) throw InvalidArgument("one of given, user or item is required");
  return question;
}

// Every name under which /predict takes a label or a setting.
std::vector<std::string> prediction_parameters(const Model& model, const Parameters& given) {
  std::vector<std::string> columns = names_of(model.modes);
  for (const std::string_view role : kRoleNames) {
    if (model.holds_taggings() && std::ranges::count(columns, role) == 0)
      columns.emplace_back(role);
  }
  std::vector<std::string> names = columns;
  for (const std::string& column : columns) {
    const std::string prefixed = std::string(kColumnPrefix) + column;
    if (given.contains(prefixed)) names.push_back(prefixed);
  }
  names.insert(names.end(), {"mode", "n", "given"});
  return names;
}

Question prediction_question(const Model& model, const Parameters& parameters) {
  const Mode ranked = mode_named(model, required(parameters, "mode"));
  const std::vector<std::string> names = prediction_parameters(model, parameters);
  require_known(parameters, {names.begin(), names.end()});
  const auto is_column = [&](const std::string& name) {
    return std::ranges::count(model.modes, name, &Vocabulary::name) > 0;
  };
  Question question{.at = std::vector<std::string>(model.modes.size()), .ranked = ranked};
  if (!is_column("given")) question.given = values_of(parameters, "given");
  for (const auto& [name, label] : parameters) {
    const bool is_setting = name == "mode" || name == "n" || (name == "given" && !is_column(name));
    if (is_setting) continue;
    const bool is_prefixed = name.starts_with(kColumnPrefix) && !is_column(name);
    const std::string column = is_prefixed ? name.substr(kColumnPrefix.size()) : name;
    const Mode mode = mode_named(model, column);
    if (mode == ranked)
      throw InvalidArgument(in_quotes(column) + " is the mode to rank, so it takes no label");
    if (!question.at[mode].empty()) throw InvalidArgument(in_quotes(column) + " has two labels");
    question.at[mode] = label;
  }
  return question;
}

// Rewrites {"at": {"user": "ada"}} as {"at.user": "ada"}, the form that a URL uses.
void flatten_labels(nlohmann::json& request) {
  if (!request.is_object() || !request.contains("at")) return;
  const nlohmann::json labels = std::move(request["at"]);
  request.erase("at");
  if (!labels.is_object()) throw InvalidArgument(R"("at" must be an object, like {"user": "ada"})");
  for (const auto& [column, label] : labels.items())
    request[std::string(kColumnPrefix) + column] = label;
}

void count_known_labels(const Snapshot& model, const Question& question, ServiceMetrics& metrics) {
  if (!model.base().holds_taggings()) return;
  const bool is_by_role = question.at.empty();
  const std::string& user = is_by_role ? question.user : question.at[kUser];
  const std::string& item = is_by_role ? question.item : question.at[kItem];
  if (!user.empty()) metrics.count_label(kUser, model.has_label(kUser, user));
  if (!item.empty()) metrics.count_label(kItem, model.has_label(kItem, item));
}

Question question_for(Endpoint endpoint, const Model& model, const Parameters& parameters) {
  return endpoint == Endpoint::recommend ? recommendation_question(parameters)
                                         : prediction_question(model, parameters);
}

}  // namespace

std::string answer_question(Endpoint endpoint, const Snapshot& current, Parameters parameters,
                            ServiceMetrics& metrics) {
  const Snapshot model = current.reading(take_kinds(parameters, current.base()));
  const AnswerOptions options = answer_options(take_served_options(parameters));
  const Question question = question_for(endpoint, model.base(), parameters);
  const Count count = result_count(parameters, kUsualAnswers);
  count_known_labels(model, question, metrics);
  return json_of(ask(model, question, count, options));
}

std::string answer_similar(const Snapshot& current, Parameters parameters) {
  const Snapshot model = current.reading(take_kinds(parameters, current.base()));
  require_known(parameters, {"mode", "label", "n"});
  const Mode mode = mode_named(model.base(), required(parameters, "mode"));
  return json_of(
      similar(model, mode, required(parameters, "label"), result_count(parameters, kUsualMatches)));
}

std::optional<Parameters> single_prediction(const Parameters& in_url, const std::string& body) {
  nlohmann::json request = parse_body(body);
  if (request.contains("requests")) return std::nullopt;
  flatten_labels(request);
  Parameters parameters = parameters_of(request);
  parameters.insert(in_url.begin(), in_url.end());
  return parameters;
}

Batch::Batch(Endpoint endpoint, const Snapshot& current, const Parameters& parameters,
             const std::string& body, ServiceMetrics& metrics)
    : batch_(current) {
  const bool is_prediction = endpoint == Endpoint::predict;
  const std::string_view example =
      is_prediction ? R"({"mode": "item", "requests": [{"at": {"user": "ada"}}]})"
                    : R"({"requests": [{"user": "ada", "item": "photo7"}], "n": 5})";
  auto [requests, shared] = ListBody(body, "requests", example, parameters);
  const Snapshot model = current.reading(take_kinds(shared, current.base()));
  batch_ = QuestionBatch(model, answer_options(take_served_options(shared)));
  const Parameters default_mode = is_prediction ? take(shared, {"mode"}) : Parameters{};
  require_known(shared, {"n"});
  const Count default_count = result_count(shared, kUsualAnswers);
  for (nlohmann::json& request : requests) {
    try {
      if (is_prediction) flatten_labels(request);
      Parameters own = parameters_of(request);
      if (!own.contains("mode")) own.insert(default_mode.begin(), default_mode.end());
      requests_.emplace_back(question_for(endpoint, model.base(), own),
                             result_count(own, default_count));
    } catch (const InvalidArgument& error) {
      throw InvalidArgument(fmt::format("request {}: {}", requests_.size() + 1, error.what()));
    }
  }
  for (const auto& [question, count] : requests_) count_known_labels(model, question, metrics);
}

std::optional<std::string> Batch::step() {
  if (answered_ == requests_.size()) return std::move(json_.append("]}\n"));
  const auto& [question, count] = requests_[answered_];
  if (answered_ > 0) json_ += ',';
  json_ += trim(json_of(batch_.answer(question, count)));
  ++answered_;
  return std::nullopt;
}

}  // namespace cubesvd::app
