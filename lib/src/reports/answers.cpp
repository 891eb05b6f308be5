#include <fmt/format.h>

#include <utility>

#include "cubesvd/io/csv.hpp"
#include "cubesvd/reports/text_table.hpp"
#include "reports/json.hpp"

namespace cubesvd {
namespace {

Json answer_json(const Answer& answer) {
  Json results = Json::array();
  for (const auto& [label, score, id] : answer.results) {
    results.push_back({{"label", label}, {"score", score}});
    if (id != label) results.back()["id"] = id;
  }
  return {{"results", std::move(results)}, {"notices", answer.notices}};
}

}  // namespace

void write_json(const Sink& sink, const Answer& answer) { write_line(sink, answer_json(answer)); }

void write_text(const Sink& sink, const Answer& answer) {
  TextTable table("lr");
  table.add({answer.mode, answer.measure});
  for (const auto& [label, score, id] : answer.results)
    table.add({label, fmt::format("{:#.4g}", score)});
  table.write(sink);
}

// Not before there is something to write, so that a batch that cannot be read prints nothing.
void AnswerWriter::start() {
  if (!std::exchange(has_started_, true))
    sink_(as_json_ ? R"({"results":[)" : "user,item,rank,tag,score\n");
}

void AnswerWriter::operator()(const Request& request, const Answer& answer) {
  if (as_json_ && has_started_) sink_(",");
  start();
  if (as_json_) {
    Json json{{"user", request.user}, {"item", request.item}};
    json.update(answer_json(answer));
    return sink_(json_text(json));
  }
  for (Count rank = 0; const auto& [tag, score, id] : answer.results)
    sink_(fmt::format("{},{},{},{},{:.6g}\n", csv_field(request.user), csv_field(request.item),
                      ++rank, csv_field(tag), score));
}

void AnswerWriter::finish() {
  start();
  if (as_json_) sink_("]}\n");
}

}  // namespace cubesvd
