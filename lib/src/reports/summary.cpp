#include "reports/summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "cubesvd/data/text.hpp"
#include "cubesvd/data/value_scale.hpp"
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

// The parts of a report that depend on the form of the decomposition, with one overload per form.

Json form_json(const Model& model, const TuckerModel& form) {
  Json json;
  for (Mode mode = 0; mode < form.order(); ++mode)
    json["energy"].push_back(model.decomposition->energy(mode));
  json["singular_values"] = model.decomposition->singular_values();
  return json;
}

Json form_json(const Model& model, const CpModel& form) {
  if (!has_cp_diagnosis(model))
    return {{"weights", form.weights()},
            {"core_consistency", nullptr},
            {"kruskal", nullptr},
            {"degenerate", Json::array()}};
  const std::optional<bool> is_unique = meets_kruskal_condition(form);
  Json json{{"weights", form.weights()},
            {"core_consistency", nullptr},
            {"kruskal", is_unique ? Json(*is_unique) : Json()},
            {"degenerate", Json::array()}};
  for (const auto [one, other] : degenerate_pairs(form))
    json["degenerate"].push_back({one + 1, other + 1});
  return json;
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
  if (model.engine) json["has_times"] = model.holds_times();
  if (!model.fits.empty()) json["fits"] = model.fits;
  for (const auto [rank, error] : model.rank_curve)
    json["rank_search"].push_back({{"rank", rank}, {"error", error}});
  json.update(result.visit([&](const auto& form) { return form_json(model, form); }));
  for (const auto& [name, member] : kNamedMeasures) {
    if (const auto value = model.measures.*member) json[std::string(name)] = *value;
  }
  return json;
}

std::vector<std::string> summary_lines(const Model& model) {
  const Decomposition& result = *model.decomposition;
  std::vector lines{
      size_line(model.modes, model.entries, result.norm()),
      fmt::format("{}{} at rank {}, fit {:.6g}{}",
                  model.engine ? printable(model.method) + " recommender, with factors of " : "",
                  model.decomposition_method, fmt::join(result.core_shape(), ","), result.fit(),
                  model.fits.empty() ? "" : " after " + counted(model.fits.size(), "sweep"))};
  if (model.folded_entries > 0)
    lines.push_back(fmt::format("{} folded in later; the norm and the fit are of the others",
                                counted(model.folded_entries, "entry was", "entries were")));
  return lines;
}

bool has_cp_diagnosis(const Model& model) {
  return model.decomposition->form() == Form::cp && !model.counts_events() &&
         model.schema.missing != Missing::ignore;
}

std::string describe_agreement(double agreement, std::string_view things) {
  constexpr double kSame = 0.95;
  constexpr double kMostlySame = 0.7;
  constexpr double kQuiteDifferent = 0.2;
  if (agreement >= kSame) return fmt::format("other random starts find the same {}", things);
  if (agreement >= kMostlySame)
    return fmt::format("other random starts find mostly the same {}", things);
  return fmt::format(
      "other random starts find {} different {}, so these are one of several ways to see the data",
      agreement < kQuiteDifferent ? "quite" : "partly", things);
}

std::vector<std::string> trust_lines(const Model& model) {
  std::vector<std::string> lines;
  if (const auto error = model.measures.held_out_rmse)
    lines.push_back(fmt::format(
        "on held-out cells the model is off by {:.4g}, and the mean by {:.4g} (RMSE{})", *error,
        model.measures.held_out_rmse_of_mean.value_or(NAN),
        ValueScale(model.schema.weight, model.modes).is_identity() ? ""
                                                                   : ", of the scaled values"));
  if (const auto agreement = model.measures.start_agreement) {
    lines.push_back(fmt::format("{} (agreement {:.2f} of 1)",
                                describe_agreement(*agreement, "components"), *agreement));
  } else if (model.decomposition->form() == Form::cp && model.decomposition->ranks()[0] > 1 &&
             model.schema.is_recorded && !model.engine) {
    lines.emplace_back("there was one random start; restarts show whether others find the same");
  }
  return lines;
}

std::vector<std::string> diagnostic_lines(const Model& model) {
  std::vector<std::string> lines;
  if (const auto likelihood = model.measures.log_likelihood)
    lines.push_back(
        fmt::format("log-likelihood {:.8g}; the fit is the share of the deviance that is explained",
                    *likelihood));
  if (const auto ridge = model.measures.ridge) lines.push_back(fmt::format("ridge {:.4g}", *ridge));
  if (const auto count = model.measures.offset_components)
    lines.push_back(
        fmt::format("{} of the components are the offsets of each mode's labels", *count));
  for (const auto& [end, side] :
       {std::pair(model.measures.floor, "below"), {model.measures.ceiling, "above"}}) {
    if (end)
      lines.push_back(
          fmt::format("no value is predicted {} {:.6g}, where the scale ends", side, *end));
  }
  if (!has_cp_diagnosis(model)) return lines;
  const CpModel& form = model.decomposition->cp();
  if (const auto consistency = model.measures.core_consistency;
      consistency && form.rank() > 1 && form.factors().size() > 2)
    lines.push_back(
        fmt::format("core consistency {:.4g}%; near 100% the rank suits the data", *consistency));
  if (const std::optional<bool> is_unique = meets_kruskal_condition(form))
    lines.push_back(fmt::format("Kruskal's condition {}",
                                *is_unique ? "holds, so the components are unique"
                                           : "fails, so the components may not be unique"));
  for (const auto [one, other] : degenerate_pairs(form))
    lines.push_back(
        fmt::format("components {} and {} mostly cancel each other", one + 1, other + 1));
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

void write_json(const Sink& sink, const Vocabulary& labels) {
  Json json{{"labels", labels.all_shown()}};
  if (!labels.details().names.empty()) json["ids"] = labels.labels();
  write_line(sink, json);
}

std::string json_of_label_types(const Vocabularies& modes, const Schema& schema) {
  Json types = Json::array();
  for (Mode mode = 0; mode < modes.size(); ++mode) {
    const LabelType type = type_of_labels(modes[mode], schema.label_type(mode));
    types.push_back({{"mode", modes[mode].name()},
                     {"kind", name_of(type.kind, kLabelKindNames)},
                     {"detail", type.detail},
                     {"is_ordered", type.is_ordered},
                     {"is_binned", modes[mode].spec().period.has_value()},
                     {"has_names", !modes[mode].details().names.empty()}});
  }
  return json_text(types);
}

void write_json(const Sink& sink, const Model& model) { write_line(sink, summary_json(model)); }

void write_text(const Sink& sink, const Model& model) {
  for (const auto lines_of : {summary_lines, trust_lines, diagnostic_lines}) {
    for (const std::string& line : lines_of(model)) sink(line + '\n');
  }
  if (!model.rank_curve.empty()) {
    sink("held-out error by rank");
    for (const auto [rank, error] : model.rank_curve)
      sink(fmt::format("  {}: {:.4g}", rank, error));
    sink("\n");
  }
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
  if (!model.engine) {
    // The components of a model of counts are easy to read, so they are listed at once.
    if (model.counts_events()) {
      write_text(sink, show(model));
    } else {
      write_text(sink, model);
    }
    return;
  }

  const std::string size = fmt::format("{}, {} times", fmt::join(shape_of(model.modes), " x "),
                                       model.holds_times() ? "with" : "without");
  if (model.holds_taggings()) {
    sink(fmt::format("trained {} on {} taggings ({}) in {:.1f} s\n", printable(model.method),
                     model.entries, size, report.seconds));
    return;
  }
  std::vector<std::string> predicted;
  for (const auto& [mode, layout] : model.engine->table().rankers)
    predicted.push_back(printable(model.modes[mode].name()));
  sink(fmt::format("trained to predict {} on {} ({}) in {:.1f} s\n", fmt::join(predicted, " and "),
                   counted(model.entries, "entry", "entries"), size, report.seconds));
}

}  // namespace cubesvd
