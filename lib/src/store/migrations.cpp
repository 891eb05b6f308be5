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

}  // namespace

void migrate(Manifest& manifest) {
  if (manifest.at("format_version") == 1) from_format_1(manifest);
  // Format 3 only adds keys and members that may be absent, so format 2 needs no change.
}

}  // namespace cubesvd
