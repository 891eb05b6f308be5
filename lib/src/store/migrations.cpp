#include <fmt/format.h>

#include <algorithm>

#include "store/manifest.hpp"

// A migration spells out the names of its two formats, so that it holds whatever the code calls
// them later.
namespace cubesvd {
namespace {

// Format 1 had three decompositions, all by least squares. Of the input it kept only the rules for
// words, the idf, and whether absent cells were unknown.
void from_format_1(Manifest& manifest) {
  const auto method = manifest.at("method").get<std::string>();
  manifest["decomposition"] = {{"method", method == "cp" || method == "hooi" ? method : "hosvd"},
                               {"form", method == "cp" ? "cp" : "tucker"},
                               {"objective", "least-squares"}};
  manifest["measures"] = Manifest::array();
  if (manifest.contains("core_consistency")) manifest["measures"].push_back("core_consistency");
  manifest["folded_entries"] = 0U;

  Manifest options = Manifest::object();
  for (const auto& [name, value] : manifest.at("options").get_ref<const Manifest::object_t&>()) {
    constexpr std::string_view kWithout = "without-";
    if (name.starts_with(kWithout)) {
      options["without"].push_back(name.substr(kWithout.size()));
    } else {
      options[name] = value;
    }
  }
  manifest["schema"] = {
      {"is_recorded", false}, {"missing", options.value("missing", "error")}, {"repeats", "sum"}};
  manifest["options"] = std::move(options);
  for (Manifest& mode : manifest.at("labels")) {
    if (mode.at("has_idf").get<bool>()) manifest["schema"]["weight"] = "tfidf";
    mode["is_standardized"] = false;
  }
}

using FeatureNames = std::vector<std::string>;

// Up to format 2, trees numbered their features by position. This is the order for the tags of
// posts. A signal that a model was trained without kept its places, where every value was 0.
Manifest ranker_of_tags(const std::vector<std::string>& without) {
  const std::vector<std::pair<std::string, FeatureNames>> signals{
      {"post-counts",
       {"user_count", "user_share", "user_share_of_top", "item_count", "item_share",
        "item_share_of_top", "smoothed_product", "tag_share", "tag_users_per_use", "user_posts",
        "user_tags_per_post", "user_distinct_per_use", "item_posts", "item_distinct_per_use"}},
      {"recency",
       {"recent_share", "decayed_share", "latest_share", "latest_posts", "post_recency",
        "time_recency", "item_share_in_time"}},
      {"similar-items",
       {"similar_item_share", "very_similar_item_share", "recent_similar_item_share",
        "max_item_similarity", "max_item_similarity_of_all", "same_taggers_share",
        "max_tagger_similarity"}},
      {"similar-users", {"similar_user_share", "max_user_similarity"}},
      {"habits",
       {"times_offered", "adoption_rate", "shared_use_rate", "user_conformity", "tag_conformity"}},
      {"related-tags", {"related_to_item", "fits_item", "fits_user"}},
      {"given-tags",
       {"given_count", "is_known_post", "with_given", "max_with_given", "user_with_given",
        "item_with_given"}}};
  Manifest ranker{
      {"mode", 2U}, {"method", "auto"}, {"prior", "post-shares"}, {"trees", "ranker_trees"}};
  FeatureNames features{"prior", "prior_rank"};
  for (const auto& [signal, names] : signals) {
    ranker["signals"].push_back(signal);
    const bool is_used = std::ranges::count(without, signal) == 0;
    for (const std::string& name : names) features.push_back(is_used ? name : "unused");
  }
  ranker["features"] = features;
  return ranker;
}

// The order for any other column: the features of the answer, and then those for each other mode.
Manifest ranker_of_column(Mode ranked, Mode order) {
  FeatureNames features{"prior",
                        "cp_chance",
                        "cp_chance_of_best",
                        "hosvd_value",
                        "hosvd_value_of_fiber",
                        "answer_share",
                        "known_max_cosine",
                        "known_cosine_sum",
                        "known_count"};
  const FeatureNames for_each_mode{
      "pair_rows",        "share_of_label",    "share_of_answer",   "lift",
      "centroid_cosine",  "answer_max_cosine", "answer_cosine_sum", "answer_count",
      "label_max_cosine", "label_cosine_sum",  "label_count",       "is_mirrored",
      "mirrored_rows",    "is_same_label",     "label_rows",        "label_answers",
      "answer_labels"};
  for (Mode mode = 0; mode < order; ++mode) {
    if (mode == ranked) continue;
    for (const std::string& name : for_each_mode)
      features.push_back(fmt::format("{}:{}", name, mode));
  }
  return {{"mode", ranked},
          {"method", "auto"},
          {"prior", "cp-and-shares"},
          {"signals", FeatureNames{"softmax-cp", "hosvd", "counts", "neighbours", "mirror"}},
          {"features", features},
          {"trees", fmt::format("predict{}_trees", ranked)}};
}

// Only its name told whether a part has a row for each label of a mode.
Manifest describe_part(const std::string& name, Mode order) {
  const std::array<std::string_view, 3> pitf_parts{"pitf_users", "pitf_items", "pitf_tags"};
  Manifest part{{"name", name}};
  for (Mode mode = 0; mode < order; ++mode) {
    const bool is_of_mode = name == fmt::format("similarity{}", mode) ||
                            name.ends_with(fmt::format("_cp{}", mode)) ||
                            (mode < pitf_parts.size() && name == pitf_parts[mode]);
    if (is_of_mode) part["label_mode"] = mode;
  }
  return part;
}

// Format 2 had a "recommender" for tags and a "predictor" for other columns, each with a list of
// parts.
void from_format_2(Manifest& manifest) {
  const bool are_taggings = manifest.contains("recommender");
  if (!are_taggings && !manifest.contains("predictor")) return;
  const Mode order = std::min(manifest.at("modes").size(), Count{kMaxOrder});
  Manifest trained{
      {"are_taggings", are_taggings},
      {"has_times", are_taggings && manifest.at("recommender").at("has_times").get<bool>()},
      {"lacks_label_vectors", !manifest.contains("predictor")},
      {"parts", Manifest::array()},
      {"rankers", Manifest::array()}};
  std::vector<std::string> parts;
  for (const char* engine : {"recommender", "predictor"}) {
    if (manifest.contains(engine))
      std::ranges::copy(manifest.at(engine).at("parts").get<std::vector<std::string>>(),
                        std::back_inserter(parts));
  }
  for (const std::string& name : parts) {
    // The names of the features now tell what the mask did.
    if (name != "ranker_mask") trained["parts"].push_back(describe_part(name, order));
  }

  const auto method = manifest.at("method").get<std::string>();
  if (are_taggings && method == "auto") {
    trained["rankers"].push_back(
        ranker_of_tags(manifest.at("options").value("without", std::vector<std::string>{})));
  } else if (are_taggings) {
    trained["rankers"].push_back({{"mode", 2U},
                                  {"method", method},
                                  {"prior", ""},
                                  {"trees", ""},
                                  {"signals", Manifest::array()},
                                  {"features", Manifest::array()}});
  }
  for (Mode mode = 0; mode < order; ++mode) {
    if (std::ranges::count(parts, fmt::format("predict{}_trees", mode)) > 0)
      trained["rankers"].push_back(ranker_of_column(mode, order));
  }
  manifest["trained"] = std::move(trained);
}

}  // namespace

void migrate(Manifest& manifest) {
  if (manifest.at("format_version") == 1) from_format_1(manifest);
  if (!manifest.contains("trained")) from_format_2(manifest);
}

}  // namespace cubesvd
