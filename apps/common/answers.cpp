#include "common/answers.hpp"

#include <fmt/core.h>

#include "common/text_table.hpp"

namespace cubesvd::app {

Json to_json(const Answer& answer) {
  Json results = Json::array();
  for (const auto& [label, score, id] : answer.results) {
    results.push_back({{"label", label}, {"score", score}});
    if (id != label) results.back()["id"] = id;
  }
  return {{"results", std::move(results)}, {"notices", answer.notices}};
}

void print_answer(const Call& call, const Answer& answer, const std::string& mode_name,
                  const std::string& score_name) {
  call.notify(answer.notices);
  if (call.has("json")) return print_json(to_json(answer));
  TextTable table("lr");
  table.add({mode_name, score_name});
  for (const auto& [label, score, id] : answer.results)
    table.add({label, fmt::format("{:#.4g}", score)});
  table.print();
}

}  // namespace cubesvd::app
