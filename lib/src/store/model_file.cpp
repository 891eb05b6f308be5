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

std::string labels_name(Mode mode) { return fmt::format("labels{}.json", mode); }
std::string factor_name(Mode mode) { return fmt::format("factor{}.npy", mode); }

void require(bool holds, std::string_view fault) {
  if (!holds) throw DataError(std::string(fault));
}

Json manifest_of(const Model& model) {
  Json options = Json::object();
  for (const auto& [name, setting] : model.options) {
    options[name] = std::visit([](const auto& value) { return Json(value); }, setting);
  }
  Json ignores_case = Json::array();
  for (const Vocabulary& mode : model.modes) ignores_case.push_back(mode.spec().ignores_case);
  return {{"format", "cubesvd"},
          {"format_version", kModelFormatVersion},
          {"method", model.method},
          {"options", std::move(options)},
          {"modes", names_of(model.modes)},
          {"ignores_case", std::move(ignores_case)},
          {"entries", model.entries},
          {"norm", model.norm},
          {"fit", model.decomposition.fit},
          {"singular_values", model.decomposition.singular_values}};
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

Vocabularies read_modes(ArchiveReader& archive, const Json& manifest) {
  const auto names = manifest.at("modes").get<std::vector<std::string>>();
  require(names.size() >= kMinOrder && names.size() <= kMaxOrder,
          "its number of modes is out of range");
  Vocabularies modes;
  for (Mode mode = 0; mode < names.size(); ++mode) {
    modes.emplace_back(
        ModeSpec{names[mode], manifest.at("ignores_case").at(mode).get<bool>()},
        Json::parse(archive.text(labels_name(mode))).get<std::vector<std::string>>());
    require(modes.back().size() > 0, "a mode has no labels");
  }
  return modes;
}

Hosvd read_decomposition(ArchiveReader& archive, const Json& manifest, const Shape& shape) {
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
  return {TuckerModel(archive.array("core.npy"), std::move(factors)), std::move(singular_values),
          manifest.at("norm").get<double>(), manifest.at("fit").get<double>()};
}

Model read_model(ArchiveReader& archive, const Json& manifest) {
  Vocabularies modes = read_modes(archive, manifest);
  Hosvd decomposition = read_decomposition(archive, manifest, shape_of(modes));
  return {manifest.at("method").get<std::string>(),
          read_settings(manifest.at("options")),
          std::move(modes),
          manifest.at("entries").get_ref<const Json::number_unsigned_t&>(),
          manifest.at("norm").get<double>(),
          std::move(decomposition)};
}

[[noreturn]] void reject(const std::string& path, const std::exception& cause) {
  throw DataError(fmt::format("{} is not a valid model: {}", path, cause.what()));
}

}  // namespace

void save_model(const Model& model, const std::string& path, const Context& context) {
  const TuckerModel& tucker = model.decomposition.model;
  if (tucker.shape() != shape_of(model.modes))
    throw InvalidArgument("each factor row needs one label");
  ArchiveWriter archive(path);
  archive.add_text(kManifest, manifest_of(model).dump(1) + '\n');
  for (Mode mode = 0; mode < model.modes.size(); ++mode) {
    archive.add_text(labels_name(mode), Json(model.modes[mode].labels()).dump());
    archive.add_array(factor_name(mode), {tucker.shape()[mode], tucker.ranks()[mode]},
                      tucker.factor(mode).values());
  }
  archive.add_array("core.npy", tucker.ranks(), tucker.core().values());
  archive.commit(context);
}

Model load_model(const std::string& path, const Context& context) {
  Json::number_unsigned_t version = 0;
  try {
    ArchiveReader archive(path, context);
    const Json manifest = Json::parse(archive.text(kManifest));
    version = manifest.at("format_version").get_ref<const Json::number_unsigned_t&>();
    require(version > 0, "its format version is 0");
    if (version <= kModelFormatVersion) return read_model(archive, manifest);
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

bool is_model_file(const std::string& path) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) return false;
  const ZipHandle zip(zip_open(path.c_str(), ZIP_RDONLY, nullptr), &zip_discard);
  // A truncated model has lost its directory, and is known only by its name.
  return zip ? zip_name_locate(zip.get(), kManifest, 0) >= 0 : path.ends_with(".npz");
}

}  // namespace cubesvd
