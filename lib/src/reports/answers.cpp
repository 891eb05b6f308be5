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
  std::string last_heading;
  if (has_reasons) last_heading = "because";
  if (has_counts) last_heading = "count";
  table.add({answer.mode, answer.measure, last_heading});
  for (const auto& [label, score, id, count, reasons] : answer.results)
    table.add({label, fmt::format("{:#.4g}", score),
               count ? fmt::to_string(*count) : fmt::format("{}", fmt::join(reasons, "; "))});
  table.write(sink);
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

void AnswerWriter::start(bool is_for_posts, std::string_view mode) {
  if (as_json_) {
    sink_(R"({"results":[)");
  } else if (is_for_posts) {
    sink_("user,item,rank,tag,score\n");
  } else {
    sink_(fmt::format("row,rank,{},score\n", csv_field(mode)));
  }
}

void AnswerWriter::operator()(const Question& question, const Answer& answer) {
  const bool is_for_post = question.at.empty();
  // Nothing is written before the first answer, so a batch that cannot be read prints nothing.
  if (written_ == 0) start(is_for_post, answer.mode);
  if (as_json_) {
    Json json =
        is_for_post ? Json{{"user", question.user}, {"item", question.item}} : Json::object();
    json.update(answer_json(answer));
    write_item(sink_, written_, json);
  } else {
    const std::string asked = is_for_post
                                  ? csv_field(question.user) + ',' + csv_field(question.item)
                                  : fmt::to_string(written_ + 1);
    for (Count i = 0; i < answer.results.size(); ++i) {
      const Suggestion& result = answer.results[i];
      sink_(fmt::format("{},{},{},{:.6g}\n", asked, i + 1, csv_field(result.label), result.score));
    }
  }
  ++written_;
}

void AnswerWriter::finish(bool is_for_posts) {
  if (written_ == 0) start(is_for_posts, "label");
  if (as_json_) sink_("]}\n");
}

}  // namespace cubesvd
