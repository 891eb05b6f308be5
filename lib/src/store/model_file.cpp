#include "cubesvd/store/model_file.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "cubesvd/base/checked.hpp"
#include "store/archive.hpp"

namespace cubesvd {
namespace {

using Json = nlohmann::json;

constexpr const char* kManifest = "manifest.json";
constexpr const char* kCore = "core.npy";
constexpr const char* kWeights = "weights.npy";
constexpr const char* kTimes = "times.npy";

std::string labels_name(Mode mode) { return fmt::format("labels{}.json", mode); }
std::string names_name(Mode mode) { return fmt::format("names{}.json", mode); }
std::string idf_name(Mode mode) { return fmt::format("idf{}.npy", mode); }
std::string factor_name(Mode mode) { return fmt::format("factor{}.npy", mode); }

std::string taggings_name(Mode mode) { return fmt::format("taggings{}.npy", mode); }
std::string part_name(const std::string& part) { return part + ".npy"; }

void require(bool holds, std::string_view fault) {
  if (!holds) throw DataError(std::string(fault));
}

Json manifest_of(const Model& model) {
  Json options = Json::object();
  for (const auto& [name, setting] : model.options) {
    options[name] = std::visit([](const auto& value) { return Json(value); }, setting);
  }

  Json manifest{{"format", "cubesvd"},
                {"format_version", kModelFormatVersion},
                {"method", model.method},
                {"options", std::move(options)},
                {"modes", names_of(model.modes)},

                {"entries", model.entries},
                {"norm", model.decomposition->norm()},
                {"fit", model.decomposition->fit()},
                {"singular_values", model.decomposition->singular_values()}};
  if (!model.fits.empty()) manifest["fits"] = model.fits;
  if (model.core_consistency) manifest["core_consistency"] = *model.core_consistency;
  return manifest;
}

// Each of these returns what the manifest must say of what it wrote.
Json write_labels(ArchiveWriter& archive, Mode mode, const Vocabulary& labels) {
  const auto& [names, weights] = labels.details();
  archive.add_text(labels_name(mode), Json(labels.labels()).dump());
  if (!names.empty()) archive.add_text(names_name(mode), Json(names).dump());
  if (!weights.empty()) archive.add_array(idf_name(mode), {labels.size()}, weights);
  Json rules{{"ignores_case", labels.spec().ignores_case},
             {"has_names", !names.empty()},
             {"has_idf", !weights.empty()}};
  if (const auto& words = labels.spec().words)
    rules["words"] = {{"language", words->language}, {"stems", words->stems}};
  return rules;
}
Json write_recommender(ArchiveWriter& archive, const RecommenderState& state) {
  const Taggings& taggings = *state.taggings;
  for (const Mode mode : {kUser, kItem, kTag})
    archive.add_indices(taggings_name(mode), taggings.tensor().coordinates(mode));
  if (!taggings.times().empty())
    archive.add_array(kTimes, {narrow<Index>(taggings.size())}, taggings.times());
  Json parts = Json::array();
  for (const auto& [name, array] : state.parts) {
    archive.add_array(part_name(name), array.shape(), array.values());
    parts.push_back(name);
  }
  return {{"has_times", !taggings.times().empty()}, {"parts", std::move(parts)}};
}

Recommender read_recommender(ArchiveReader& archive, const Json& description, const Model& model,
                             const Context& context) {
  Entries entries(3);
  for (const Mode mode : {kUser, kItem, kTag})
    entries.coordinates[mode] = archive.indices(taggings_name(mode));
  entries.values.assign(entries.coordinates[kUser].size(), 1.0);
  const SparseTensor x(shape_of(model.modes), entries, context);
  require(x.entries() == entries, "its taggings are not sorted and distinct");
  const Buffer<double> times =
      description.at("has_times").get<bool>() ? archive.array(kTimes).release() : Buffer<double>{};
  RecommenderState state{model.method, std::make_shared<const Taggings>(x, times, context),
                         model.decomposition};
  for (const std::string& name : description.at("parts").get<std::vector<std::string>>())
    state.parts[name] = archive.array(part_name(name));
  return Recommender(std::move(state), context);
}

Settings read_settings(const Json& options) {
  Settings settings;
  for (const auto& [name, value] : options.get_ref<const Json::object_t&>()) {
    if (value.is_boolean()) {
      settings[name] = value.get<bool>();
    } else if (value.is_number_unsigned()) {
      settings[name] = value.get<std::uint64_t>();
    } else if (value.is_number()) {
      settings[name] = value.get<double>();
    } else if (value.is_string()) {
      settings[name] = value.get<std::string>();
    } else {
      Shape sizes;
      for (const Json& size : value.get_ref<const Json::array_t&>()) {
        sizes.push_back(narrow<Index>(size.get_ref<const Json::number_unsigned_t&>()));
      }
      settings[name] = std::move(sizes);
    }
  }
  return settings;
}

Vocabulary read_labels(ArchiveReader& archive, Mode mode, const std::string& name,
                       const Json& rules) {
  const auto texts = [&](const std::string& member) {
    return Json::parse(archive.text(member)).get<std::vector<std::string>>();
  };
  ModeSpec spec{name, rules.at("ignores_case").get<bool>()};
  if (rules.contains("words"))
    spec.words = {rules.at("words").at("language").get<std::string>(),
                  rules.at("words").at("stems").get<bool>()};
  LabelDetails details;
  if (rules.at("has_names").get<bool>()) details.names = texts(names_name(mode));
  if (rules.at("has_idf").get<bool>()) {
    const DenseTensor weights = archive.array(idf_name(mode));
    details.weights.assign(weights.values().begin(), weights.values().end());
  }
  return {std::move(spec), texts(labels_name(mode)), std::move(details)};
}

Vocabularies read_modes(ArchiveReader& archive, const Json& manifest) {
  const auto names = manifest.at("modes").get<std::vector<std::string>>();
  require(names.size() >= kMinOrder && names.size() <= kMaxOrder,
          "its number of modes is out of range");
  Vocabularies modes;
  for (Mode mode = 0; mode < names.size(); ++mode) {
    modes.push_back(read_labels(archive, mode, names[mode], manifest.at("labels").at(mode)));
    require(modes.back().size() > 0, "a mode has no labels");
  }
  return modes;
}

Decomposition read_decomposition(ArchiveReader& archive, const Json& manifest, const Shape& shape) {
  auto singular_values = manifest.at("singular_values").get<std::vector<std::vector<double>>>();
  require(singular_values.size() == shape.size(), "a mode lacks its singular values");
  std::vector<Matrix> factors;
  for (Mode mode = 0; mode < shape.size(); ++mode) {
    DenseTensor factor = archive.array(factor_name(mode));
    const auto rank = narrow<Index>(singular_values[mode].size());
    require(factor.shape() == Shape{shape[mode], rank},
            factor_name(mode) + " needs a row per label and a column per singular value");
    factors.emplace_back(shape[mode], rank, std::move(factor).release());
  }
  const auto norm = manifest.at("norm").get<double>();
  const auto fit = manifest.at("fit").get<double>();
  if (!archive.has(kWeights))
    return {TuckerModel(archive.array(kCore), std::move(factors)), std::move(singular_values), norm,
            fit};
  const DenseTensor weights = archive.array(kWeights);
  return {CpModel({weights.values().begin(), weights.values().end()}, std::move(factors)), norm,
          fit};
}

Model read_model(ArchiveReader& archive, const Json& manifest, bool wants_recommender,
                 const Context& context) {
  Model model{manifest.at("method").get<std::string>(), read_settings(manifest.at("options")),
              read_modes(archive, manifest),
              manifest.at("entries").get_ref<const Json::number_unsigned_t&>()};
  model.decomposition = std::make_shared<const Decomposition>(
      read_decomposition(archive, manifest, shape_of(model.modes)));
  model.fits = manifest.value("fits", model.fits);
  if (manifest.contains("core_consistency"))
    model.core_consistency = manifest.at("core_consistency").get<double>();
  if (wants_recommender && manifest.contains("recommender"))
    model.recommender = read_recommender(archive, manifest.at("recommender"), model, context);
  return model;
}

[[noreturn]] void reject(const std::string& path, const std::exception& cause) {
  throw DataError(fmt::format("{} is not a valid model: {}", path, cause.what()));
}

Model load(const std::string& path, bool wants_recommender, const Context& context) {
  Json::number_unsigned_t version = 0;
  try {
    ArchiveReader archive(path, context);
    const Json manifest = Json::parse(archive.text(kManifest));
    version = manifest.at("format_version").get_ref<const Json::number_unsigned_t&>();
    require(version > 0, "its format version is 0");
    if (version <= kModelFormatVersion)
      return read_model(archive, manifest, wants_recommender, context);
  } catch (const Json::exception& cause) {
    reject(path, cause);
  } catch (const DataError& cause) {
    reject(path, cause);
  } catch (const InvalidArgument& cause) {
    reject(path, cause);
  }
  throw DataError(
      fmt::format("{} has format version {}, and this release reads up to {}; upgrade cubesvd",
                  path, version, kModelFormatVersion));
}

}  // namespace

void save_model(const Model& model, const std::string& path, const Context& context) {
  if (!model.decomposition || model.decomposition->shape() != shape_of(model.modes))
    throw InvalidArgument("each label needs one factor row");
  const Decomposition& result = *model.decomposition;
  ArchiveWriter archive(path);
  Json manifest = manifest_of(model);
  if (model.recommender)
    manifest["recommender"] = write_recommender(archive, model.recommender->state());
  for (Mode mode = 0; mode < model.modes.size(); ++mode) {
    manifest["labels"].push_back(write_labels(archive, mode, model.modes[mode]));
    archive.add_array(factor_name(mode), {result.shape()[mode], result.ranks()[mode]},
                      result.factor(mode).values());
  }
  if (result.is_cp()) {
    archive.add_array(kWeights, {result.ranks()[0]}, result.cp().weights());
  } else {
    archive.add_array(kCore, result.ranks(), result.tucker().core().values());
  }
  archive.add_text(kManifest, manifest.dump(1) + '\n');
  archive.commit(context);
}

Model load_model(const std::string& path, const Context& context) {
  return load(path, true, context);
}

Model load_decomposition(const std::string& path, const Context& context) {
  return load(path, false, context);
}

bool is_model_file(const std::string& path) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) return false;
  const ZipHandle zip(zip_open(path.c_str(), ZIP_RDONLY, nullptr), &zip_discard);
  // A truncated model has lost its directory, and is known only by its name.
  return zip ? zip_name_locate(zip.get(), kManifest, 0) >= 0 : path.ends_with(".npz");
}

}  // namespace cubesvd
