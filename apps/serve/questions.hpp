#pragma once

#include "common/json.hpp"
#include "cubesvd/model/model.hpp"
#include "cubesvd/tasks/recommend.hpp"
#include "serve/http.hpp"
#include "serve/metrics.hpp"

// The service's questions, apart from HTTP. Each throws InvalidArgument with the cause if it is
// malformed or past a limit, and DataError if it needs a label that is unknown.
namespace cubesvd::app {

[[nodiscard]] std::string answer_recommend(const Snapshot& current, Parameters parameters,
                                           ServiceMetrics& metrics);
[[nodiscard]] std::string answer_predict(const Snapshot& current, Parameters parameters,
                                         ServiceMetrics& metrics);
[[nodiscard]] std::string answer_similar(const Snapshot& current, Parameters parameters);

/// The requests of one POST, to be answered one at a time.
class Batch {
 public:
  Batch(const Snapshot& current, const Parameters& parameters, const std::string& body,
        ServiceMetrics& metrics);

  /// Answers one more request. After the last, it gives the JSON of all.
  [[nodiscard]] std::optional<std::string> step();

 private:
  BatchRecommender recommender_;
  /// Each with its number of results.
  std::vector<std::pair<Request, Count>> requests_;
  Count answered_ = 0;
  std::string json_ = R"({"results":[)";
};

}  // namespace cubesvd::app
