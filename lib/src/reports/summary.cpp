#include "reports/summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cubesvd/data/text.hpp"
#include "cubesvd/decomp/cp_diagnosis.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "cubesvd/reports/text_table.hpp"

namespace cubesvd {
namespace {

std::string size_line(const Vocabularies& modes, Count entries, double norm) {
  return fmt::format("{} tensor with {}, norm {:.7g}", fmt::join(shape_of(modes), " x "),
                     counted(entries, "entry", "entries"), norm);
}

template <class Text>
std::string first_few(Count count, const Text& text_of) {
  constexpr Count kFew = 5;
  std::string list;
  for (Index i = 0; i < std::min(count, kFew); ++i) list += (i > 0 ? ", " : "") + text_of(i);
  return list + (count > kFew ? ", ..." : "");
}

std::string first_values(const std::vector<double>& values) {
  return first_few(values.size(), [&](Index i) { return fmt::format("{:.6g}", values[i]); });
}

std::string measure_text(std::string name, double value) {
  const bool is_percent = name == "core_consistency";
  std::ranges::replace(name, '_', ' ');
  return is_percent ? fmt::format("{} {:.4g}%", name, value)
                    : fmt::format("{} {:.7g}", name, value);
}

// What each form has to say, as one overload each.

Json form_json(const Model& model, const TuckerModel& form) {
  Json json;
  for (Mode mode = 0; mode < form.order(); ++mode)
    json["energy"].push_back(model.decomposition->energy(mode));
  json["singular_values"] = model.decomposition->singular_values();
  return json;
}

Json form_json(const Model& /*model*/, const CpModel& form) {
  const std::optional<bool> is_unique = meets_kruskal_condition(form);
  Json json{{"weights", form.weights()},
            {"core_consistency", nullptr},
            {"kruskal", is_unique ? Json(*is_unique) : Json()},
            {"degenerate", Json::array()}};
  for (const auto [one, other] : degenerate_pairs(form))
    json["degenerate"].push_back({one + 1, other + 1});
  return json;
}

std::vector<std::string> form_remarks(const TuckerModel& /*form*/) { return {}; }

std::vector<std::string> form_remarks(const CpModel& form) {
  const std::optional<bool> is_unique = meets_kruskal_condition(form);
  std::vector lines{fmt::format("Kruskal's condition {}",
                                !is_unique   ? "is too costly to decide"
                                : *is_unique ? "holds, so the components are unique"
                                             : "fails, so the components may not be unique")};
  for (const auto [one, other] : degenerate_pairs(form))
    lines.push_back(
        fmt::format("components {} and {} mostly cancel each other", one + 1, other + 1));
  return lines;
}

void write_form(const Sink& sink, const Model& model, const TuckerModel& form) {
  TextTable table("lrrrl");
  table.add({"mode", "size", "rank", "energy kept", "singular values"});
  for (Mode mode = 0; mode < form.order(); ++mode) {
    table.add({model.modes[mode].name(), fmt::to_string(model.modes[mode].size()),
               fmt::to_string(form.ranks()[mode]),
               fmt::format("{:.1f}%", 100 * model.decomposition->energy(mode)),
               first_values(model.decomposition->singular_values()[mode])});
  }
  sink("\n");
  table.write(sink);
}

void write_form(const Sink& sink, const Model& /*model*/, const CpModel& form) {
  sink(fmt::format("weights {}\n", first_values(form.weights())));
}

}  // namespace

Json tensor_json(const Vocabularies& modes, Count entries, double norm) {
  return {
      {"modes", names_of(modes)}, {"shape", shape_of(modes)}, {"entries", entries}, {"norm", norm}};
}

Json summary_json(const Model& model) {
  const Decomposition& result = *model.decomposition;
  Json json = tensor_json(model.modes, model.entries, result.norm());
  if (model.folded_entries > 0) json["folded_entries"] = model.folded_entries;
  json.update({{"method", model.method}, {"rank", result.ranks()}, {"fit", result.fit()}});
  if (!model.fits.empty()) json["fits"] = model.fits;
  json.update(result.visit([&](const auto& form) { return form_json(model, form); }));
  for (const auto& [name, value] : model.measures) json[name] = value;
  return json;
}

std::vector<std::string> summary_lines(const Model& model) {
  const Decomposition& result = *model.decomposition;
  std::vector lines{
      size_line(model.modes, model.entries, result.norm()),
      fmt::format(
          "{}{} at rank {}, fit {:.6g}{}",
          model.recommender ? printable(model.method) + " recommender, with factors of " : "",
          model.decomposition_method, fmt::join(result.core_shape(), ","), result.fit(),
          model.fits.empty() ? "" : " after " + counted(model.fits.size(), "sweep"))};
  if (model.folded_entries > 0)
    lines.push_back(fmt::format("{} folded in later; the norm and the fit are of the others",
                                counted(model.folded_entries, "entry was", "entries were")));
  for (const auto& [name, value] : model.measures)
    lines.push_back(measure_text(printable(name), value));
  std::ranges::move(result.visit([](const auto& form) { return form_remarks(form); }),
                    std::back_inserter(lines));
  return lines;
}

void write_json(const Sink& sink, const Dataset& data, const Outputs& outputs) {
  Json json = tensor_json(data.modes(), data.values().size(), norm(data.values()));
  for (const Output& output : outputs) {
    if (output.produce) json["files"].push_back(output.path);
  }
  write_line(sink, json);
}

void write_text(const Sink& sink, const Dataset& data) {
  sink(size_line(data.modes(), data.values().size(), norm(data.values())) + "\n\n");
  TextTable table("lrl");
  table.add({"mode", "size", "labels"});
  for (const Vocabulary& mode : data.modes()) {
    table.add({mode.name(), fmt::to_string(mode.size()),
               first_few(mode.size(), [&](Index i) { return in_quotes(mode.shown(i)); })});
  }
  table.write(sink);
}

void write_json(const Sink& sink, const Model& model) { write_line(sink, summary_json(model)); }

void write_text(const Sink& sink, const Model& model) {
  sink(fmt::format("{}\n", fmt::join(summary_lines(model), "\n")));
  model.decomposition->visit([&](const auto& form) { write_form(sink, model, form); });
}

void write_json(const Sink& sink, const Result<Model>& made) {
  const auto& [model, report] = made;
  Json json = summary_json(model);
  if (report.iterations > 0) {
    json.update({{"converged", report.converged()},
                 {"stop_reason", name_of(report.stop_reason, kStopReasonNames)},
                 {"iterations", report.iterations},
                 {"operator_calls", report.operator_calls}});
  }
  json.update({{"seconds", report.seconds}, {"notices", report.notices}});
  write_line(sink, json);
}

void write_text(const Sink& sink, const Result<Model>& made) {
  const auto& [model, report] = made;
  if (!model.recommender) return write_text(sink, model);
  sink(fmt::format("trained {} on {} taggings ({}, {} times) in {:.1f} s\n",
                   printable(model.method), model.entries, fmt::join(shape_of(model.modes), " x "),
                   model.recommender->taggings().times().empty() ? "without" : "with",
                   report.seconds));
}

}  // namespace cubesvd
