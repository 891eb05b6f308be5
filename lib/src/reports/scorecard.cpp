#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cubesvd/data/text.hpp"
#include "cubesvd/reports/text_table.hpp"
#include "reports/json.hpp"
#include "reports/pages/bar_chart.hpp"
#include "reports/pages/html.hpp"

namespace cubesvd {
namespace {

Json scores_json(const SplitScores& split, const MethodScores& result) {
  Json json{{"method", result.method}, {"split", split.name}, {"test_rows", split.test_rows}};
  if (!split.predicted.empty()) json["predict"] = split.predicted;
  if (!result.ranks.empty()) json["rank"] = result.ranks;
  for (const auto& [key, heading, estimate] : result.scores) {
    const Json interval{std::max(0.0, estimate.value - estimate.margin),
                        estimate.value + estimate.margin};
    if (std::ranges::count(result.scores, key, &Score::key) > 1) {
      json[key].push_back(estimate.value);
      json[key + "_interval"].push_back(interval);
    } else {
      json[key] = estimate.value;
      json[key + "_interval"] = interval;
    }
  }
  json["train_seconds"] = result.train_seconds;
  return json;
}

std::string split_line(const SplitScores& split) {
  return fmt::format("{}{}: {} test rows; trained on {}", split.name,
                     split.predicted.empty() ? "" : ", predicting " + printable(split.predicted),
                     split.test_rows, split.train_rows);
}

Rows score_rows(const SplitScores& split) {
  Rows rows{{"method"}};
  for (const Score& score : split.methods[0].scores) rows[0].push_back(score.heading);
  rows[0].insert(rows[0].begin() + 2, "±95%");
  rows[0].emplace_back("train s");
  for (const auto& [method, ranks, scores, seconds] : split.methods) {
    rows.push_back({ranks.empty() ? method : fmt::format("{} {}", method, fmt::join(ranks, ","))});
    auto& row = rows.back();
    for (const Score& score : scores) row.push_back(fmt::format("{:#.4g}", score.estimate.value));
    row.insert(row.begin() + 2, fmt::format("{:#.2g}", scores[0].estimate.margin));
    row.push_back(fmt::format("{:.2f}", seconds));
  }
  return rows;
}

}  // namespace

void write_json(const Sink& sink, const Scorecard& card) {
  Count rows = 0;
  Json results = Json::array();
  for (const SplitScores& split : card.splits) {
    rows += split.test_rows;
    for (const MethodScores& result : split.methods) results.push_back(scores_json(split, result));
  }
  write_line(sink, {{"test_rows", rows}, {"results", std::move(results)}});
}

void write_text(const Sink& sink, const Scorecard& card) {
  for (const SplitScores& split : card.splits) {
    sink(fmt::format("{}{}\n\n", &split == card.splits.data() ? "" : "\n", split_line(split)));
    TextTable table("lr");
    for (const auto& row : score_rows(split)) table.add(row);
    table.write(sink);
  }
}

void write_page(const Sink& sink, const Scorecard& card) {
  Page page(card.title);
  page.paragraph(card.explanation);
  for (const SplitScores& split : card.splits) {
    page.heading(split_line(split));
    std::vector<Bar> bars;
    for (const MethodScores& result : split.methods) {
      const double value = result.scores[0].estimate.value;
      bars.push_back({result.method, value, fmt::format("{:#.3g}", value)});
    }
    page.figure(split.methods[0].scores[0].heading, bar_chart(bars));
    page.table(score_rows(split));
  }
  sink(page.html());
}

}  // namespace cubesvd
