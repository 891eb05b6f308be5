#pragma once

#include "common/json.hpp"
#include "cubesvd/model/model.hpp"
#include "cubesvd/tasks/recommend.hpp"
#include "serve/http.hpp"
#include "serve/metrics.hpp"

// Answers the service's questions, independently of HTTP. Each function throws InvalidArgument if
// the question is malformed or over a limit, and DataError if it needs an unknown label.
namespace cubesvd::app {

/// /recommend asks for the tags of a post, and /predict for any mode.
enum class Endpoint { recommend, predict };

[[nodiscard]] std::string answer_question(Endpoint endpoint, const Snapshot& current,
                                          Parameters parameters, ServiceMetrics& metrics);
[[nodiscard]] std::string answer_similar(const Snapshot& current, Parameters parameters);

/// The parameters of a POST to /predict whose body is one question. Nothing if it is a batch.
[[nodiscard]] std::optional<Parameters> single_prediction(const Parameters& in_url,
                                                          const std::string& body);

/// The questions of one POST. They are answered one at a time, so that other requests get a turn.
class Batch {
 public:
  Batch(Endpoint endpoint, const Snapshot& current, const Parameters& parameters,
        const std::string& body, ServiceMetrics& metrics);

  /// Answers one more question. After the last one, it returns the JSON of all answers.
  [[nodiscard]] std::optional<std::string> step();

 private:
  QuestionBatch batch_;
  /// Each question with its number of results.
  std::vector<std::pair<Question, Count>> requests_;
  Count answered_ = 0;
  std::string json_ = R"({"results":[)";
};

}  // namespace cubesvd::app
