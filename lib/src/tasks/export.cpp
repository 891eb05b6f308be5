#include "cubesvd/tasks/export.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "cubesvd/base/error.hpp"
#include "cubesvd/io/convert.hpp"
#include "cubesvd/io/csv.hpp"
#include "cubesvd/io/read.hpp"
#include "cubesvd/io/write.hpp"

namespace cubesvd {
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

void write_core(const Sink& sink, const Model& model, bool as_array) {
  const auto values = model.decomposition->core_values();
  const DenseTensor core(model.decomposition->core_shape(), {values.begin(), values.end()});
  if (as_array) return write_npy(sink, core);
  const Vocabularies components{Vocabulary({"component"}, {})};
  write_cells_csv(sink, numbered_like(core.order() == 1 ? components : model.modes, core.shape()),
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

Output factor_output(const Model& model, Mode mode, bool as_array, std::string path) {
  return {std::move(path), [&model, mode, as_array](const Sink& sink) {
            as_array ? write_npy(sink, model.factor(mode))
                     : write_factor_csv(sink, model.modes[mode], model.factor(mode));
          }};
}

// The names are fixed, since a mode's name is the user's text and could be any path.
Outputs folder_outputs(const Model& model, const std::filesystem::path& folder, bool as_arrays) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error)
    throw IoError(fmt::format("cannot make the folder {}: {}", folder.string(), error.message()));

  const std::string_view extension = as_arrays ? "npy" : "csv";
  Outputs outputs;
  for (Mode mode = 0; mode < model.modes.size(); ++mode) {
    outputs.push_back(factor_output(model, mode, as_arrays,
                                    folder / fmt::format("factor{}.{}", mode, extension)));
    if (as_arrays)
      outputs.push_back(
          {folder / fmt::format("labels{}.csv", mode),
           [&model, mode](const Sink& sink) { write_label_positions(sink, model.modes[mode]); }});
  }
  outputs.push_back(
      {folder / fmt::format("{}.{}", model.decomposition->terms().core, extension),
       [&model, as_arrays](const Sink& sink) { write_core(sink, model, as_arrays); }});
  // A CP model's would repeat its weights.
  if (model.decomposition->form() == Form::tucker)
    outputs.push_back({folder / "singular_values.csv",
                       [&model](const Sink& sink) { write_singular_values(sink, model); }});
  return outputs;
}

}  // namespace

Outputs export_model(const Model& model, const ExportOptions& options) {
  const std::string& path = options.path;
  const bool is_named_array = format_by_name(path) == Format::npy;
  const bool as_arrays = options.as_arrays.value_or(is_named_array);
  if (options.mode) return {factor_output(model, options.mode->in(model.modes), as_arrays, path)};
  if (!is_named_array && !is_named_csv(path)) return folder_outputs(model, path, as_arrays);
  if (as_arrays)
    throw InvalidArgument(
        "an array holds one factor; give `mode=M`, or `to=npy` and `output=FOLDER`");
  return {{path, [&model](const Sink& sink) { write_all_factors(sink, model); }}};
}

}  // namespace cubesvd
