#include <algorithm>

#include "commands/option_rows.hpp"
#include "cubesvd/reports/reports.hpp"

namespace cubesvd {
namespace {

// One line for each method.
std::string describe_methods(std::span<const MethodInfo> methods) {
  std::vector<std::string> lines;
  lines.reserve(methods.size());
  for (const MethodInfo& method : methods)
    lines.push_back(fmt::format("{}: {}", method.name, method.summary));
  return fmt::format("{}\n", fmt::join(lines, "\n"));
}

std::string describe_ranking_methods() {
  return fmt::format("{}For tags: {}\nWith `predict`: {}\n",
                     describe_methods(recommender_methods()), fmt::join(recommender_names(), ", "),
                     fmt::join(predictor_names(), ", "));
}

OptionSpec decomposition_method_option(std::string usual) {
  std::vector<std::string_view> names;
  std::ranges::transform(decomposition_methods(), std::back_inserter(names), &MethodInfo::name);
  return {"method", OptionType::choice, one_of(names), describe_methods(decomposition_methods()),
          std::move(usual)};
}

OptionSpec page_option(std::string help) {
  return {"html", OptionType::path, "FILE", std::move(help), "", kCommandLineOnly};
}

// The options of the iterative methods, after those in `own`.
OptionSection decomposition_section(std::vector<OptionSpec> own) {
  using enum OptionType;
  own.insert(
      own.end(),
      {{"nonnegative", flag, "", "keep the factors of cp at 0 or above"},
       {"restarts", integer, "N", "random starts of cp and poisson",
        "several, and 1 for large data"},
       {"ridge", number, "X",
        "with `missing=ignore`, the penalty on the components; 0 is plain least squares",
        "chosen on held-out cells"},
       {"tolerance", number, "T",
        "stop once a sweep raises the fit by less than this share of the fit, or of 1 - fit",
        "1e-4, less for small data"},
       {"iterations", integer, "N", "the most sweeps", fmt::to_string(Stopping::kDefaultSweeps)}});
  return {"Decomposition", std::move(own)};
}

// The options that `train` and `evaluate` share, after those in `own`.
OptionSection training_section(std::vector<OptionSpec> own) {
  using enum OptionType;
  own.insert(own.end(),
             {{"predict", list, "COL,...",
               "the columns to predict from the others, in a table of any `columns`"},
              {"together", text, "COL|none",
               "with `predict`: rows that differ only in this column come together, like the tags "
               "of a post",
               "a column of tags, words or lists"},
              {"rank", rank, "R,...|auto",
               "components of the factors; for tags, auto chooses on held-out rows",
               "32, and 64 for pitf"},
              {"validation", table, "FILE|" + one_of(kSplitNames),
               "rows for the trees to learn from, or how `rank=auto` splits the training rows",
               "rows that training hides; for the rank, as `split` does, or else random"},
              {"without", list, "SIGNAL,...",
               fmt::format("train auto without some of {}; with `predict`, some of {}",
                           fmt::join(signal_names(), ", "), fmt::join(signal_names(true), ", "))}});
  return {"Training", std::move(own)};
}

OptionSection decompose_section() {
  using enum OptionType;
  return decomposition_section(
      {decomposition_method_option("hosvd, and cp with `missing=ignore`"),
       {"rank", rank, "R,...|auto",
        "components per mode: one number for all, or one each; auto chooses on held-out data",
        "auto with `missing=ignore`, else 10 for cp and poisson"},
       {"energy", number, "E", "the share of the squared norm that each mode keeps",
        "0.5, with at most 64 components"},
       {"solver", choice, one_of(kSolverNames), "the eigensolver of the HO-SVD", "auto"},
       {"output", path, "MODEL", "save the model", "", kCommandLineOnly},
       page_option("write the page of show")});
}

OptionSection track_section() {
  using enum OptionType;
  const TrackOptions usual;
  return decomposition_section(
      {{"over", text, "MODE", "the mode to slide along, whose labels are numbers or ISO dates", "",
        kRequired},
       {"window", integer, "W", "how many of its labels a window holds", "", kRequired},
       {"step", integer, "S", "how far apart windows start", fmt::to_string(usual.step)},
       decomposition_method_option(usual.decomposition.method),
       {"rank", sizes, "R,...", "components",
        fmt::format("{}", fmt::join(usual.decomposition.ranks, ","))},
       {"count", integer, "N", "labels per list", fmt::to_string(usual.listed)},
       page_option("write a page with the curves")});
}

OptionSection outliers_section() {
  using enum OptionType;
  return {"Options",
          {{"count", integer, "N", "how many cells, and how many labels",
            fmt::to_string(OutlierOptions{}.listed)},
           {"method", choice, "poisson|cp|hooi", "the model that says what to expect",
            "poisson for sparse counts, and else cp"},
           {"rank", sizes, "R,...", "the components of that model", "10"},
           page_option("write a page")}};
}

OptionSection cluster_section() {
  using enum OptionType;
  const ClusterOptions usual;
  return {
      "Options",
      {{"groups", sizes, "K,...", "groups per mode: one number for all, or one each", "",
        kRequired},
       {"output", path, "FILE",
        "write the smaller tensor, with a cell for each block, in any format of convert"},
       {"members", path, "FILE", "write each label's group as CSV"},
       {"approximation", path, "FILE", "write the whole tensor as the groups explain it"},
       {"restarts", integer, "N", "random starts", "20 for up to 100,000 entries, else 2"},
       {"iterations", integer, "N", "the most sweeps", fmt::to_string(usual.clustering.max_sweeps)},
       {"count", integer, "N", "labels to list per group", fmt::to_string(usual.listed)}}};
}

OptionSection train_section() {
  using enum OptionType;
  return training_section(
      {{"method", text, "M", describe_ranking_methods(), RecommenderOptions{}.method},
       {"output", path, "MODEL", "where to save it", "", kRequired | kCommandLineOnly}});
}

OptionSection evaluate_section() {
  using enum OptionType;
  return training_section(
      {{"test", table, "FILE", "the held-out rows; the input is then all for training"},
       {"split", list, "KIND,...",
        "hold out a random tenth (random), the newest tenth (temporal), or each user's last rows "
        "(last) or last post (last-post)"},
       {"cut", text, "TIME", "hold out the rows from this time on"},
       {"count", integer, "N", "the length of list at which recall and NDCG are measured",
        "5 for tags, and 10 with `predict`"},
       {"method", list, "M,...",
        fmt::format("all, or some of these\n{}With `missing=ignore`: cp or hooi\n",
                    describe_ranking_methods()),
        "auto; all with `predict`; cp with `missing=ignore`"},
       {"ridge", number, "X", "with `missing=ignore`, as in decompose"},
       page_option("write a page with precision-recall curves")});
}

OptionSection convert_section() {
  using enum OptionType;
  return {
      "Options",
      {{"output", path, "FILE", "labels that the format cannot hold go to FILE.mode1.csv and so on",
        "", kRequired | kPositional},
       {"to", text, "FORMAT", "table, tns, sptensor, mtx or npy", "by the file's name"}}};
}

OptionSection generate_section() {
  using enum OptionType;
  return {
      "Options",
      {{"like", choice, "artigo",
        "1794 users x 23013 pictures x 78016 tags, with 1739054 taggings"},
       {"scale", number, "S", "multiplies each of those numbers", "1"},
       {"entries", integer, "N", "the number of taggings, if it is not to follow the scale"},
       {"output", path, "FILE", "indices if it ends in .tns, else labelled CSV; .gz compresses it",
        "", kRequired | kPositional}}};
}

}  // namespace

std::vector<CommandSpec> data_command_specs() {
  const OptionSection input = input_section();
  return {{"info", {input}},
          {"decompose", {decompose_section(), input}},
          {"track", {track_section(), input}},
          {"outliers", {outliers_section(), input}},
          {"cluster", {cluster_section(), input}},
          {"train", {train_section(), input}},
          {"evaluate", {evaluate_section(), input}},
          {"convert", {convert_section(), input}},
          {"generate", {generate_section()}}};
}

}  // namespace cubesvd
