#include "cubesvd/tasks/export.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "cubesvd/base/error.hpp"
#include "cubesvd/io/convert.hpp"
#include "cubesvd/io/csv.hpp"
#include "cubesvd/io/read.hpp"
#include "cubesvd/io/write.hpp"

namespace cubesvd {
namespace {

constexpr const char* kSingularValues = "singular_values.csv";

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
  if (as_array) {
    write_npy(sink, core);
    return;
  }
  const Vocabularies components{Vocabulary({"component"}, {})};
  write_cells_csv(sink, numbered_like(core.order() == 1 ? components : model.modes, core.shape()),
                  core);
}

void write_singular_values(const Sink& sink, const Model& model) {
  sink("mode,component,singular_value\n");
  for (Mode mode = 0; mode < model.modes.size(); ++mode) {
    const auto& values = model.decomposition->singular_values()[mode];
    for (Count j = 0; j < values.size(); ++j)
      sink(fmt::format("{},{},{}\n", csv_field(model.modes[mode].name()), j + 1, values[j]));
  }
}

Output factor_output(const Model& model, Mode mode, bool as_array, std::string path) {
  return {std::move(path), [&model, mode, as_array](const Sink& sink) {
            if (as_array) {
              write_npy(sink, model.factor(mode));
            } else {
              write_factor_csv(sink, model.modes[mode], model.factor(mode));
            }
          }};
}

// The names are fixed, since a mode's name is the user's text and could be any path.
void add_folder_files(const Model& model, const std::filesystem::path& folder, bool as_arrays,
                      Outputs& outputs) {
  const std::string_view extension = as_arrays ? "npy" : "csv";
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
}

// Lists the files of an earlier export in this format. They count as an export only if there are
// factor files for at least kMinOrder modes.
std::vector<std::string> older_export(const std::filesystem::path& folder, bool as_arrays) {
  const std::string_view extension = as_arrays ? "npy" : "csv";
  std::vector<std::string> paths;
  const auto exists = [&](const std::string& name) {
    std::error_code error;
    return std::filesystem::is_regular_file(folder / name, error);
  };
  const auto add_if_present = [&](const std::string& name) {
    if (exists(name)) paths.push_back(folder / name);
  };
  Mode order = 0;
  for (;; ++order) {
    const std::string factor = fmt::format("factor{}.{}", order, extension);
    if (!exists(factor)) break;
    paths.push_back(folder / factor);
    if (as_arrays) add_if_present(fmt::format("labels{}.csv", order));
  }
  add_if_present(kSingularValues);
  // A Tucker export has a core and singular values. Only a CP export has weights.
  const std::string core = fmt::format("core.{}", extension);
  if (exists(core)) {
    paths.push_back(folder / core);
  } else if (!std::filesystem::exists(folder / kSingularValues)) {
    add_if_present(fmt::format("weights.{}", extension));
  }
  return order >= kMinOrder ? paths : std::vector<std::string>{};
}

// Leaves no stale file behind: an older export in the other format is rewritten too, and any other
// file of an older export is deleted.
Outputs folder_outputs(const Model& model, const std::filesystem::path& folder, bool as_arrays) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error)
    throw IoError(fmt::format("cannot make the folder {}: {}", folder.string(), error.message()));
  Outputs outputs;
  std::vector<std::string> older = older_export(folder, !as_arrays);
  add_folder_files(model, folder, as_arrays, outputs);
  if (!older.empty()) add_folder_files(model, folder, !as_arrays, outputs);
  // The singular values of a CP model would only repeat its weights.
  if (model.decomposition->form() == Form::tucker)
    outputs.push_back({folder / kSingularValues,
                       [&model](const Sink& sink) { write_singular_values(sink, model); }});
  std::ranges::move(older_export(folder, as_arrays), std::back_inserter(older));
  for (const std::string& path : older) {
    if (std::ranges::count(outputs, path, &Output::path) == 0) outputs.push_back({path});
  }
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
