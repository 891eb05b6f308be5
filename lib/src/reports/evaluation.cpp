#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cubesvd/reports/text_table.hpp"
#include "reports/json.hpp"
#include "reports/pages/html.hpp"
#include "reports/pages/line_chart.hpp"

namespace cubesvd {
namespace {

Json interval(Estimate estimate) {
  return {std::max(0.0, estimate.value - estimate.margin),
          std::min(1.0, estimate.value + estimate.margin)};
}

Json method_json(const SplitResult& split, const MethodResult& result) {
  const Metrics& metrics = result.metrics;
  Json json{{"method", result.method}, {"split", split.name}, {"test_posts", split.test_posts}};
  if (!result.ranks.empty()) json["rank"] = result.ranks;
  for (const auto& [name, estimates] : {std::pair("precision", metrics.precision),
                                        {"recall", metrics.recall},
                                        {"f1", metrics.f1}}) {
    for (const Estimate& estimate : estimates) json[name].push_back(estimate.value);
    for (const Estimate& estimate : estimates)
      json[std::string(name) + "_interval"].push_back(interval(estimate));
  }
  for (const auto& [name, estimate] :
       {std::pair("ndcg", metrics.ndcg), {"map", metrics.mean_average_precision}}) {
    json[name] = estimate.value;
    json[std::string(name) + "_interval"] = interval(estimate);
  }
  json["train_seconds"] = result.train_seconds;
  json["query_seconds"] = metrics.query_seconds;
  for (const auto& [ranks, score] : result.trials)
    json["rank_search"].push_back({{"rank", ranks}, {"score", score}});
  return json;
}

std::string describe(const SplitResult& split) {
  return fmt::format("{} test posts; trained on {} taggings of {} users, {} items and {} tags",
                     split.test_posts, split.train_taggings, split.shape[kUser], split.shape[kItem],
                     split.shape[kTag]);
}

Rows rows_of(const SplitResult& split) {
  Rows rows{{"method", "P@1", "P@5", "R@5", "F1@1", "F1@3", "F1@5", "±95%", "nDCG", "MAP",
             "train s", "query ms"}};
  for (const auto& [method, ranks, trials, m, seconds] : split.methods) {
    auto& row = rows.emplace_back();
    row.push_back(ranks.empty()
                      ? method
                      : fmt::format("{} {}", method,
                                    fmt::join(method == "svd" ? Shape{ranks[kTag]} : ranks, ",")));
    for (const double value : {m.precision[0].value, m.precision[4].value, m.recall[4].value,
                               m.f1[0].value, m.f1[2].value, m.f1[4].value, m.f1[4].margin,
                               m.ndcg.value, m.mean_average_precision.value}) {
      row.push_back(fmt::format("{:.4f}", value));
    }
    row.push_back(fmt::format("{:.2f}", seconds));
    row.push_back(fmt::format("{:.3f}", 1000 * m.query_seconds));
  }
  return rows;
}

void add_charts(Page& page, const SplitResult& split) {
  LineChart curves{"recall", "precision"};
  LineChart f1{"tags suggested", "F1"};
  LineChart search{"rank of all three modes", "mean F1 on validation posts"};
  for (const MethodResult& result : split.methods) {
    for (LineChart* chart : {&curves, &f1, &search}) chart->series.push_back({result.method});
    for (Count n = 0; n < kListLength; ++n) {
      curves.series.back().points.push_back(
          {result.metrics.recall[n].value, result.metrics.precision[n].value});
      f1.series.back().points.push_back({static_cast<double>(n + 1), result.metrics.f1[n].value});
    }
    // The search tries equal ranks first, in rising order.
    auto& tried = search.series.back().points;
    for (const auto& [ranks, score] : result.trials) {
      if (tried.empty() || std::ranges::max(ranks) > tried.back().x)
        tried.push_back({static_cast<double>(std::ranges::max(ranks)), score});
    }
    if (tried.empty()) search.series.back().name.clear();
  }
  page.figure("Precision against recall, for the top 1 (left) to the top 5", curves.markup());
  page.figure("F1 by the length of the list", f1.markup());
  if (std::ranges::any_of(split.methods,
                          [](const MethodResult& result) { return !result.trials.empty(); })) {
    page.figure("The search for a rank, before it tries unequal ones", search.markup());
  }
}

}  // namespace

void write_json(const Sink& sink, const Evaluation& evaluation) {
  Count posts = 0;
  Json results = Json::array();
  for (const SplitResult& split : evaluation) {
    posts += split.test_posts;
    for (const MethodResult& result : split.methods) results.push_back(method_json(split, result));
  }
  write_line(sink, {{"test_posts", posts}, {"results", std::move(results)}});
}

void write_text(const Sink& sink, const Evaluation& evaluation) {
  for (const SplitResult& split : evaluation) {
    sink(fmt::format("{}{}: {}\n\n", &split == evaluation.data() ? "" : "\n", split.name,
                     describe(split)));
    TextTable table("lr");
    for (const auto& row : rows_of(split)) table.add(row);
    table.write(sink);
  }
}

void write_page(const Sink& sink, const Evaluation& evaluation) {
  Page page("Tag recommendation");
  page.paragraph(
      "Each held-out post gets one list of tags. Precision and recall are means over the posts, "
      "and F1 is their harmonic mean. nDCG and MAP are of the top 5.");
  for (const SplitResult& split : evaluation) {
    page.heading("Held out: " + split.name);
    page.paragraph(describe(split));
    page.table(rows_of(split));
    add_charts(page, split);
  }
  sink(page.html());
}

}  // namespace cubesvd
