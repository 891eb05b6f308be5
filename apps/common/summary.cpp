#include "common/summary.hpp"

#include <fmt/format.h>

#include "common/text_table.hpp"
#include "cubesvd/data/text.hpp"
#include "cubesvd/decomp/cp_diagnosis.hpp"
#include "cubesvd/linalg/vector.hpp"

namespace cubesvd::app {
namespace {

Json tensor_json(const Vocabularies& modes, Count entries, double norm) {
  return {
      {"modes", names_of(modes)}, {"shape", shape_of(modes)}, {"entries", entries}, {"norm", norm}};
}

std::string size_line(const Vocabularies& modes, Count entries, double norm) {
  return fmt::format("{} tensor with {}, norm {:.7g}", fmt::join(shape_of(modes), " x "),
                     counted(entries, "entry", "entries"), norm);
}

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

template <class Text>
std::string first_few(Count count, const Text& text_of) {
  constexpr Count kFew = 5;
  std::string list;
  for (Index i = 0; i < std::min(count, kFew); ++i) list += (i > 0 ? ", " : "") + text_of(i);
  return list + (count > kFew ? ", ..." : "");
}

}  // namespace

Json summary_json(const Dataset& data) {
  return tensor_json(data.modes(), data.values().size(), norm(data.values()));
}

Json summary_json(const Model& model) {
  Json json = tensor_json(model.modes, model.entries, model.decomposition->norm());
  const Decomposition& result = *model.decomposition;
  json["method"] = model.method;
  json["rank"] = result.ranks();
  json["fit"] = result.fit();
  if (!model.fits.empty()) json["fits"] = model.fits;
  if (result.is_cp()) {
    json.update({{"weights", result.cp().weights()},
                 {"core_consistency", or_null(model.core_consistency)},
                 {"kruskal", or_null(meets_kruskal_condition(result.cp()))},
                 {"degenerate", Json::array()}});
    for (const auto [one, other] : degenerate_pairs(result.cp()))
      json["degenerate"].push_back({one + 1, other + 1});
    return json;
  }
  for (Mode mode = 0; mode < model.modes.size(); ++mode)
    json["energy"].push_back(result.energy(mode));
  json["singular_values"] = result.singular_values();
  return json;
}

std::vector<std::string> summary_lines(const Model& model) {
  const Decomposition& result = *model.decomposition;
  const std::string method = result.is_cp() ? "cp" : model.fits.empty() ? "hosvd" : "hooi";
  std::vector lines{
      size_line(model.modes, model.entries, result.norm()),
      fmt::format(
          "{}{} at rank {}, fit {:.6g}{}",
          model.recommender ? printable(model.method) + " recommender, with factors of " : "",
          method, fmt::join(result.is_cp() ? Shape{result.ranks()[0]} : result.ranks(), ","),
          result.fit(), model.fits.empty() ? "" : " after " + counted(model.fits.size(), "sweep"))};
  if (!result.is_cp()) return lines;
  const std::optional<bool> is_unique = meets_kruskal_condition(result.cp());
  lines.push_back(fmt::format(
      "{}Kruskal's condition {}",
      model.core_consistency ? fmt::format("core consistency {:.4g}%; ", *model.core_consistency)
                             : "",
      !is_unique   ? "is too costly to decide"
      : *is_unique ? "holds, so the components are unique"
                   : "fails, so the components may not be unique"));
  for (const auto [one, other] : degenerate_pairs(result.cp()))
    lines.push_back(
        fmt::format("components {} and {} mostly cancel each other", one + 1, other + 1));
  return lines;
}

void print_summary(const Dataset& data) {
  print(size_line(data.modes(), data.values().size(), norm(data.values())) + '\n');
  TextTable table("lrl");
  table.add({"mode", "size", "labels"});
  for (const Vocabulary& mode : data.modes()) {
    table.add({mode.name(), fmt::to_string(mode.size()),
               first_few(mode.size(), [&](Index i) { return in_quotes(mode.shown(i)); })});
  }
  print("\n");
  table.print();
}

void print_summary(const Model& model) {
  const Decomposition& result = *model.decomposition;
  print(fmt::format("{}\n", fmt::join(summary_lines(model), "\n")));
  if (result.is_cp()) {
    const std::vector<double>& weights = result.cp().weights();
    return print(fmt::format("weights {}\n", first_few(weights.size(), [&](Index i) {
                               return fmt::format("{:.6g}", weights[i]);
                             })));
  }
  print("\n");
  TextTable table("lrrrl");
  table.add({"mode", "size", "rank", "energy kept", "singular values"});
  for (Mode mode = 0; mode < model.modes.size(); ++mode) {
    const auto& values = result.singular_values()[mode];
    table.add(
        {model.modes[mode].name(), fmt::to_string(model.modes[mode].size()),
         fmt::to_string(values.size()), fmt::format("{:.1f}%", 100 * result.energy(mode)),
         first_few(values.size(), [&](Index i) { return fmt::format("{:.6g}", values[i]); })});
  }
  table.print();
}

}  // namespace cubesvd::app
