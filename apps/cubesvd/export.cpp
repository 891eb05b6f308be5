#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "commands.hpp"
#include "common/json.hpp"
#include "common/output.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/io/convert.hpp"
#include "cubesvd/io/csv.hpp"
#include "cubesvd/io/read.hpp"
#include "cubesvd/io/write.hpp"
#include "cubesvd/store/model_file.hpp"

namespace cubesvd::app {
namespace {

// One table for all modes. A mode of lower rank leaves its last cells empty.
void write_all_factors(const Sink& sink, const Model& model) {
  const Decomposition& result = *model.decomposition;
  const Index widest = std::ranges::max(result.ranks());
  const bool has_names = std::ranges::any_of(
      model.modes, [](const Vocabulary& labels) { return !labels.details().names.empty(); });
  std::string header = has_names ? "mode,label,name" : "mode,label";
  for (Index j = 1; j <= widest; ++j) header += fmt::format(",component{}", j);
  sink(header + '\n');
  for (Mode mode = 0; mode < model.modes.size(); ++mode) {
    const Vocabulary& labels = model.modes[mode];
    const std::string padding(widest - result.ranks()[mode], ',');
    for (Index i = 0; i < labels.size(); ++i) {
      sink(fmt::format("{},{}{},{}{}\n", csv_field(labels.name()), csv_field(labels.label(i)),
                       has_names ? ',' + csv_field(labels.shown(i)) : "",
                       fmt::join(result.factor(mode).row(i), ","), padding));
    }
  }
}

// The core, or the weights of a CP model.
void write_core(const Sink& sink, const Model& model, bool as_array) {
  const Decomposition& result = *model.decomposition;
  const std::vector<double>& weights = result.singular_values()[0];
  const DenseTensor core = result.is_cp()
                               ? DenseTensor({result.ranks()[0]}, {weights.begin(), weights.end()})
                               : result.tucker().core();
  if (as_array) return write_npy(sink, core);
  write_cells_csv(
      sink,
      numbered_like(result.is_cp() ? Vocabularies{Vocabulary({"component"}, {})} : model.modes,
                    core.shape()),
      core);
}

void write_singular_values(const Sink& sink, const Model& model) {
  sink("mode,component,singular_value\n");
  for (Mode mode = 0; mode < model.modes.size(); ++mode) {
    for (Count j = 0; const double value : model.decomposition->singular_values()[mode]) {
      sink(fmt::format("{},{},{}\n", csv_field(model.modes[mode].name()), ++j, value));
    }
  }
}

// The names are fixed, since a mode's name is the user's text and could be any path.
std::vector<std::string> write_folder(const Call& call, const Model& model,
                                      const std::filesystem::path& folder, bool as_arrays) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error)
    throw IoError(fmt::format("cannot make the folder {}: {}", folder.string(), error.message()));
  std::vector<std::string> files;
  const auto write = [&](const std::string& name, const std::function<void(const Sink&)>& produce) {
    check_output(call, files.emplace_back(folder / name));
    write_output(files.back(), produce);
  };
  for (Mode mode = 0; mode < model.modes.size(); ++mode) {
    const Matrix& factor = model.decomposition->factor(mode);
    if (as_arrays) {
      write(fmt::format("factor{}.npy", mode), [&](const Sink& sink) { write_npy(sink, factor); });
      write(fmt::format("labels{}.csv", mode),
            [&](const Sink& sink) { write_label_positions(sink, model.modes[mode]); });
    } else {
      write(fmt::format("factor{}.csv", mode),
            [&](const Sink& sink) { write_factor_csv(sink, model.modes[mode], factor); });
    }
  }
  const bool is_cp = model.decomposition->is_cp();
  write(fmt::format("{}.{}", is_cp ? "weights" : "core", as_arrays ? "npy" : "csv"),
        [&](const Sink& sink) { write_core(sink, model, as_arrays); });
  if (!is_cp)
    write("singular_values.csv", [&](const Sink& sink) { write_singular_values(sink, model); });
  return files;
}

void print_factors_json(const Model& model, std::optional<Mode> only) {
  Json factors = Json::array();
  for (Mode mode = 0; mode < model.modes.size(); ++mode) {
    if (only && mode != *only) continue;
    const Matrix& factor = model.decomposition->factor(mode);
    Json rows = Json::array();
    for (Count i = 0; i < factor.rows(); ++i) rows.push_back(factor.row(i));
    factors.push_back({{"mode", model.modes[mode].name()},
                       {"labels", model.modes[mode].labels()},
                       {"rows", std::move(rows)}});
  }
  print_json({{"factors", std::move(factors)}});
}

void run_export(const Call& call) {
  const Model model = load_decomposition(call.operands()[0], call.context());
  const std::string output = call.text("output").value_or("-");
  std::optional<Mode> mode;
  if (const auto name = call.text("mode")) mode = find_mode(model.modes, *name);
  if (call.has("json") && output == "-") return print_factors_json(model, mode);

  const Format named = format_by_name(output);
  const bool as_arrays =
      call.choice("to", {"csv", "npy"}).value_or(named == Format::npy ? 1 : 0) == 1;
  std::vector<std::string> files{output};
  if (mode || output == "-" || named == Format::npy || output.ends_with(".csv") ||
      output.ends_with(".csv.gz")) {
    if (as_arrays && !mode)
      throw InvalidArgument("an array holds one factor; give --mode M, or --to npy -o FOLDER");
    check_output(call, output);
    write_output(output, [&](const Sink& sink) {
      if (!mode) return write_all_factors(sink, model);
      const Matrix& factor = model.decomposition->factor(*mode);
      as_arrays ? write_npy(sink, factor) : write_factor_csv(sink, model.modes[*mode], factor);
    });
  } else {
    files = write_folder(call, model, output, as_arrays);
  }
  if (call.has("json")) return print_json({{"files", files}});
  if (output != "-") call.notify(fmt::format("wrote {}", fmt::join(files, ", ")));
}

}  // namespace

Command export_command() {
  return {
      .name = "export",
      .usage = "MODEL [--mode M] [--to csv|npy] [-o FILE | -o FOLDER]",
      .summary = "Write a model's factors as labelled CSV or as NumPy arrays",
      .groups = {{"Options",
                  {{"mode", "M", "only this mode's factor"},
                   {"to", "FORMAT", "csv or npy (default: csv, unless the name ends in .npy)"},
                   {"output,o", "PATH",
                    "a .csv or .npy file, or a folder for each factor, the core and the singular "
                    "values (default: standard output)"}}}},
      .examples = {"model.npz > factors.csv", "model.npz --mode tag -o tags.csv",
                   "model.npz --to npy -o parts"},
      .run = run_export};
}

}  // namespace cubesvd::app
