#include "common/summary.hpp"

#include <fmt/format.h>

#include "common/text_table.hpp"
#include "cubesvd/data/text.hpp"
#include "cubesvd/linalg/vector.hpp"

namespace cubesvd::app {
namespace {

Json tensor_json(const Vocabularies& modes, Count entries, double norm) {
  return {
      {"modes", names_of(modes)}, {"shape", shape_of(modes)}, {"entries", entries}, {"norm", norm}};
}

void print_size(const Vocabularies& modes, Count entries, double norm) {
  print(fmt::format("{} tensor with {}, norm {:.7g}\n", fmt::join(shape_of(modes), " x "),
                    counted(entries, "entry", "entries"), norm));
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
  for (Mode mode = 0; mode < model.modes.size(); ++mode)
    json["energy"].push_back(result.energy(mode));
  json["singular_values"] = result.singular_values();
  return json;
}

void print_summary(const Dataset& data) {
  print_size(data.modes(), data.values().size(), norm(data.values()));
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
  print_size(model.modes, model.entries, model.decomposition->norm());
  if (model.recommender)
    print(fmt::format("{} recommender, with factors of ", printable(model.method)));
  print(fmt::format("{} at rank {}, fit {:.6g}\n\n",
                    model.recommender ? "hosvd" : printable(model.method),
                    fmt::join(result.ranks(), ","), result.fit()));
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
