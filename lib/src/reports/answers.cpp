#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "cubesvd/io/csv.hpp"
#include "cubesvd/reports/text_table.hpp"
#include "reports/json.hpp"

namespace cubesvd {
namespace {

Json answer_json(const Answer& answer) {
  Json results = Json::array();
  for (const auto& [label, score, id, count, reasons] : answer.results) {
    results.push_back({{"label", label}, {"score", score}});
    if (id != label) results.back()["id"] = id;
    if (count) results.back()["count"] = *count;
    if (!reasons.empty()) results.back()["reasons"] = reasons;
  }
  return {{"results", std::move(results)}, {"notices", answer.notices}, {"mode", answer.mode}};
}

}  // namespace

void write_json(const Sink& sink, const Answer& answer) { write_line(sink, answer_json(answer)); }

void write_text(const Sink& sink, const Answer& answer) {
  const bool has_counts = !answer.results.empty() && answer.results[0].count;
  const bool has_reasons = !answer.results.empty() && !answer.results[0].reasons.empty();
  TextTable table(has_counts ? "lr" : "lrl");
  table.add({answer.mode, answer.measure, has_counts ? "count" : has_reasons ? "because" : ""});
  for (const auto& [label, score, id, count, reasons] : answer.results)
    table.add({label, fmt::format("{:#.4g}", score),
               count ? fmt::to_string(*count) : fmt::format("{}", fmt::join(reasons, "; "))});
  table.write(sink);
}

void write_text(const Sink& sink, const std::vector<Answer>& answers) {
  sink(fmt::format("row,rank,{},score\n", csv_field(answers.empty() ? "label" : answers[0].mode)));
  for (Count row = 0; row < answers.size(); ++row) {
    for (Count rank = 0; const Suggestion& result : answers[row].results)
      sink(
          fmt::format("{},{},{},{:.6g}\n", row + 1, ++rank, csv_field(result.label), result.score));
  }
}

void write_json(const Sink& sink, const std::vector<Answer>& answers) {
  sink(R"({"results":[)");
  for (Count i = 0; i < answers.size(); ++i) write_item(sink, i, answer_json(answers[i]));
  sink("]}\n");
}

void write_json(const Sink& sink, const SimilarPairs& similar) {
  Json pairs = Json::array();
  for (const auto& [one, other] : similar.pairs) {
    pairs.push_back({{"labels", Json::array({one.label, other.label})}, {"score", one.score}});
    if (one.count && other.count) pairs.back()["counts"] = {*one.count, *other.count};
    if (one.id != one.label || other.id != other.label)
      pairs.back()["ids"] = Json::array({one.id, other.id});
  }
  write_line(sink, {{"pairs", std::move(pairs)}, {"mode", similar.mode}});
}

void write_text(const Sink& sink, const SimilarPairs& similar) {
  const auto count_of = [](const Suggestion& label) {
    return label.count ? fmt::to_string(*label.count) : "";
  };
  TextTable table("lrlr");
  table.add({similar.mode, "count", "is used like", "count", "score"});
  for (const auto& [one, other] : similar.pairs)
    table.add({one.label, count_of(one), other.label, count_of(other),
               fmt::format("{:#.4g}", one.score)});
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
  for (Count rank = 0; const Suggestion& tag : answer.results)
    sink_(fmt::format("{},{},{},{},{:.6g}\n", csv_field(request.user), csv_field(request.item),
                      ++rank, csv_field(tag.label), tag.score));
}

void AnswerWriter::finish() {
  start();
  if (as_json_) sink_("]}\n");
}

}  // namespace cubesvd
