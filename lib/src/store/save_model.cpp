#include <filesystem>

#include "cubesvd/base/checked.hpp"
#include "cubesvd/store/model_file.hpp"
#include "store/archive.hpp"
#include "store/manifest.hpp"
#include "store/members.hpp"
#include "store/trained_table.hpp"

namespace cubesvd {
namespace {

Manifest manifest_of(const Model& model) {
  const Method& method = method_named(model.decomposition_method);
  Manifest manifest{{"format", "cubesvd"},
                    {"format_version", kModelFormatVersion},
                    {"method", model.method},
                    {"options", to_manifest(model.options)},
                    {"decomposition",
                     {{"method", method.info.name},
                      {"form", name_of(method.form, kFormNames)},
                      {"objective", method.objective->name}}},
                    {"schema", to_manifest(model.schema)},
                    {"folded_entries", model.folded_entries},
                    {"measures", Manifest::array()},
                    {"modes", names_of(model.modes)},

                    {"entries", model.entries},
                    {"norm", model.decomposition->norm()},
                    {"fit", model.decomposition->fit()},
                    {"singular_values", model.decomposition->singular_values()}};
  if (!model.fits.empty()) manifest["fits"] = model.fits;
  for (const auto [rank, error] : model.rank_curve)
    manifest["rank_search"].push_back({{"rank", rank}, {"error", error}});
  for (const auto& [name, member] : kNamedMeasures) {
    const std::optional<double> value = model.measures.*member;
    if (!value) continue;
    manifest["measures"].push_back(name);
    manifest[std::string(name)] = *value;
  }
  return manifest;
}

// Returns what the manifest must say of the mode's labels.
Manifest write_labels(ArchiveWriter& archive, Mode mode, const Vocabulary& labels,
                      const LabelType& recorded_type) {
  const auto& [names, weights, means, deviations] = labels.details();
  archive.add_text(labels_name(mode), Manifest(labels.labels()).dump());
  if (!names.empty()) archive.add_text(names_name(mode), Manifest(names).dump());
  if (!weights.empty()) archive.add_array(idf_name(mode), {labels.size()}, weights);
  if (!means.empty()) {
    archive.add_array(means_name(mode), {labels.size()}, means);
    archive.add_array(deviations_name(mode), {labels.size()}, deviations);
  }
  Manifest rules{{"ignores_case", labels.spec().ignores_case},
                 {"has_names", !names.empty()},
                 {"has_idf", !weights.empty()},
                 {"is_standardized", !means.empty()}};
  if (const auto unit = labels.spec().period) rules["period"] = name_of(*unit, kTimeUnitNames);
  if (const auto& words = labels.spec().words)
    rules["words"] = {{"language", words->language}, {"stems", words->stems}};
  // A type that can be inferred from the labels is left out, so that a data frame and its CSV give
  // the same file.
  if (const LabelType type = type_of_labels(labels, recorded_type); type != type_of_labels(labels))
    rules["type"] = to_manifest(type);
  return rules;
}

}  // namespace

void save_model(const Model& model, const std::string& path, const Context& context) {
  if (!model.decomposition || model.decomposition->shape() != shape_of(model.modes))
    throw InvalidArgument("each label needs one factor row");
  const Decomposition& result = *model.decomposition;
  if (method_named(model.decomposition_method).form != result.form())
    throw InvalidArgument("the model's factors are not of its method's form");
  require_replaceable_by_model(path);
  ArchiveWriter archive(path);
  Manifest manifest = manifest_of(model);
  if (model.engine) manifest["trained"] = write_trained_table(archive, model.engine->table());
  if (model.known_cells) {
    write_known_cells(archive, *model.known_cells);
    manifest["has_known_cells"] = true;
  }
  if (model.owners) manifest["owners_mode"] = model.owners->users;
  manifest["has_usage"] = !model.usage.empty();
  for (Mode mode = 0; mode < model.usage.size(); ++mode) {
    const auto& [entries, user_counts] = model.usage[mode];
    archive.add_array(usage_name(mode), {narrow<Index>(entries.size())}, entries);
    archive.add_array(user_counts_name(mode), {narrow<Index>(user_counts.size())}, user_counts);
  }
  for (Mode mode = 0; mode < model.modes.size(); ++mode) {
    manifest["labels"].push_back(
        write_labels(archive, mode, model.modes[mode], model.schema.label_type(mode)));
    if (model.owners && mode != model.owners->users)
      archive.add_indices(owners_name(mode), model.owners->places.at(mode));
    archive.add_array(factor_name(mode), {result.shape()[mode], result.ranks()[mode]},
                      result.factor(mode).values());
  }
  archive.add_array(part_name(result.terms().core), result.core_shape(), result.core_values());
  archive.add_text(kManifest, manifest.dump(1) + '\n');
  archive.commit(model.schema.sources.is_private, context);
}

bool is_model_file(const std::string& path) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) return false;
  const ZipHandle zip(zip_open(path.c_str(), ZIP_RDONLY, nullptr), &zip_discard);
  // A truncated model has lost its zip directory, so only its extension identifies it.
  return zip ? zip_name_locate(zip.get(), kManifest, 0) >= 0 : path.ends_with(".npz");
}

void require_replaceable_by_model(const std::string& path) {
  std::error_code error;
  const bool has_content = std::filesystem::file_size(path, error) > 0 && !error;
  if (has_content && !is_model_file(path))
    throw InvalidArgument(
        fmt::format("{} exists and is not a model; remove it, or choose another output", path));
}

}  // namespace cubesvd
