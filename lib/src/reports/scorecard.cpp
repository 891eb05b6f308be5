#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cubesvd/data/text.hpp"
#include "cubesvd/reports/text_table.hpp"
#include "reports/json.hpp"
#include "reports/pages/bar_chart.hpp"
#include "reports/pages/html.hpp"
#include "reports/pages/line_chart.hpp"

namespace cubesvd {
namespace {

Json interval_json(Estimate estimate, bool is_share) {
  const double high = estimate.value + estimate.margin;
  return {std::max(0.0, estimate.value - estimate.margin), is_share ? std::min(1.0, high) : high};
}

Json scores_json(const Scorecard& card, const SplitScores& split, const MethodScores& result) {
  Json json{{"method", result.method}, {"split", split.name}, {"test_rows", split.test_rows}};
  if (split.test_posts) json["test_posts"] = *split.test_posts;
  if (!split.predicted.empty()) json["predict"] = split.predicted;
  if (!result.ranks.empty()) json["rank"] = result.ranks;
  for (const auto& [key, heading, estimate, length] : result.scores) {
    if (length) {
      json[key].push_back(estimate.value);
      json[key + "_interval"].push_back(interval_json(estimate, card.has_shares));
    } else {
      json[key] = estimate.value;
      json[key + "_interval"] = interval_json(estimate, card.has_shares);
    }
  }
  json["train_seconds"] = result.train_seconds;
  if (result.query_seconds) json["query_seconds"] = *result.query_seconds;
  for (const auto& [ranks, score] : result.trials)
    json["rank_search"].push_back({{"rank", ranks}, {"score", score}});
  return json;
}

std::string split_line(const SplitScores& split) {
  if (split.test_posts)
    return fmt::format("{}: {} test posts; trained on {} taggings", split.name, *split.test_posts,
                       split.train_rows);
  return fmt::format("{}{}: {} test rows; trained on {}", split.name,
                     split.predicted.empty() ? "" : ", predicting " + printable(split.predicted),
                     split.test_rows, split.train_rows);
}

std::string method_with_ranks(const MethodScores& result) {
  if (result.ranks.empty()) return result.method;
  // `svd` uses only the tag factor.
  const Shape ranks = result.method == "svd" ? Shape{result.ranks[kTag]} : result.ranks;
  return fmt::format("{} {}", result.method, fmt::join(ranks, ","));
}

// A heading, and a row for each method. The margin of the main score follows that score.
Rows score_rows(const Scorecard& card, const SplitScores& split) {
  Rows rows(split.methods.size() + 1);
  const auto add_column = [&](const std::string& heading, const auto& text_of) {
    rows[0].push_back(heading);
    for (Count i = 0; i < split.methods.size(); ++i)
      rows[i + 1].push_back(text_of(split.methods[i]));
  };
  const auto number = [&](double value) {
    return card.has_shares ? fmt::format("{:.4f}", value) : fmt::format("{:#.4g}", value);
  };
  add_column("method", method_with_ranks);
  const MethodScores& first = split.methods[0];
  for (Count k = 0; k < first.scores.size(); ++k) {
    if (first.scores[k].heading.empty()) continue;
    add_column(first.scores[k].heading,
               [&](const MethodScores& own) { return number(own.scores[k].estimate.value); });
    if (k == first.main_score)
      add_column("±95%",
                 [&](const MethodScores& own) { return number(own.scores[k].estimate.margin); });
  }
  add_column("train s",
             [](const MethodScores& own) { return fmt::format("{:.2f}", own.train_seconds); });
  if (first.query_seconds)
    add_column("query ms", [](const MethodScores& own) {
      return fmt::format("{:.3f}", 1000 * own.query_seconds.value_or(0));
    });
  return rows;
}

void add_main_scores(Page& page, const SplitScores& split) {
  std::vector<Bar> bars;
  for (const MethodScores& result : split.methods) {
    const double value = result.scores[result.main_score].estimate.value;
    bars.push_back({result.method, value, fmt::format("{:#.3g}", value)});
  }
  const MethodScores& first = split.methods[0];
  page.figure(first.scores[first.main_score].heading, bar_chart(bars));
}

void add_curves_by_length(Page& page, const SplitScores& split) {
  LineChart curves{"recall", "precision"};
  LineChart f1{"tags suggested", "F1"};
  for (const MethodScores& result : split.methods) {
    curves.series.push_back({result.method});
    f1.series.push_back({result.method});
    const Count longest = result.scores[result.main_score].length.value_or(0);
    for (Count n = 1; n <= longest; ++n) {
      curves.series.back().points.push_back(
          {result.at("recall", n).value, result.at("precision", n).value});
      f1.series.back().points.push_back({static_cast<double>(n), result.at("f1", n).value});
    }
  }
  page.figure("Precision against recall, from the top 1 (left) to the whole list", curves.markup());
  page.figure("F1 by the length of the list", f1.markup());
}

void add_rank_searches(Page& page, const SplitScores& split) {
  LineChart chart{"rank of all three modes", "mean F1 on validation posts"};
  bool has_trials = false;
  for (const MethodScores& result : split.methods) {
    // A method without trials gets a series too, so that each keeps its colour of the other charts.
    chart.series.push_back({result.trials.empty() ? "" : result.method});
    has_trials = has_trials || !result.trials.empty();
    // The search tries equal ranks first, in rising order.
    auto& points = chart.series.back().points;
    for (const auto& [ranks, score] : result.trials) {
      const double rank = std::ranges::max(ranks);
      if (points.empty() || rank > points.back().x) points.push_back({rank, score});
    }
  }
  if (has_trials)
    page.figure("The search for a rank, before it tries unequal ones", chart.markup());
}

}  // namespace

void write_json(const Sink& sink, const Scorecard& card) {
  Json json;
  Json results = Json::array();
  Count rows = 0;
  Count posts = 0;
  for (const SplitScores& split : card.splits) {
    rows += split.test_rows;
    posts += split.test_posts.value_or(0);
    for (const MethodScores& result : split.methods)
      results.push_back(scores_json(card, split, result));
  }
  if (posts > 0) json["test_posts"] = posts;
  json["test_rows"] = rows;
  json["results"] = std::move(results);
  write_line(sink, json);
}

void write_text(const Sink& sink, const Scorecard& card) {
  for (const SplitScores& split : card.splits) {
    if (&split != &card.splits.front()) sink("\n");
    sink(split_line(split) + "\n\n");
    TextTable table("lr");
    for (const auto& row : score_rows(card, split)) table.add(row);
    table.write(sink);
  }
}

void write_page(const Sink& sink, const Scorecard& card) {
  Page page(card.title);
  page.paragraph(card.explanation);
  for (const SplitScores& split : card.splits) {
    page.heading("Held out: " + split_line(split));
    add_main_scores(page, split);
    page.table(score_rows(card, split));
    if (split.test_posts) add_curves_by_length(page, split);
    add_rank_searches(page, split);
  }
  sink(page.html());
}

}  // namespace cubesvd
