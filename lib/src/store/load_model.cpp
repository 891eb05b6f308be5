#include "cubesvd/base/checked.hpp"
#include "cubesvd/data/value_scale.hpp"
#include "cubesvd/io/output_file.hpp"
#include "cubesvd/store/model_file.hpp"
#include "store/archive.hpp"
#include "store/manifest.hpp"
#include "store/members.hpp"
#include "store/trained_table.hpp"

namespace cubesvd {
namespace {

void require(bool holds, std::string_view fault) {
  if (!holds) throw DataError(std::string(fault));
}

std::vector<double> read_numbers(ArchiveReader& archive, const std::string& member) {
  const DenseTensor array = archive.array(member);
  return {array.values().begin(), array.values().end()};
}

// The parser's callback moves each text out and discards its node, so the list is never held as
// JSON too.
std::vector<std::string> read_texts(ArchiveReader& archive, const std::string& member) {
  std::vector<std::string> texts;
  const auto take = [&](int depth, Manifest::parse_event_t event, Manifest& value) {
    const bool is_text = depth == 1 && event == Manifest::parse_event_t::value && value.is_string();
    if (is_text) texts.push_back(std::move(value.get_ref<std::string&>()));
    return !is_text;
  };
  require(Manifest::parse(archive.text(member), take) == Manifest::array(),
          member + " is not a list of texts");
  return texts;
}

Vocabulary read_labels(ArchiveReader& archive, Mode mode, const std::string& name,
                       const Manifest& rules) {
  ModeSpec spec{name, rules.at("ignores_case").get<bool>()};
  if (rules.contains("words"))
    spec.words = {rules.at("words").at("language").get<std::string>(),
                  rules.at("words").at("stems").get<bool>()};
  if (rules.contains("period")) spec.period = read_time_unit(rules.at("period"));
  LabelDetails details;
  if (rules.at("has_names").get<bool>()) details.names = read_texts(archive, names_name(mode));
  if (rules.at("has_idf").get<bool>()) details.weights = read_numbers(archive, idf_name(mode));
  if (rules.at("is_standardized").get<bool>()) {
    details.means = read_numbers(archive, means_name(mode));
    details.deviations = read_numbers(archive, deviations_name(mode));
  }
  return {std::move(spec), read_texts(archive, labels_name(mode)), std::move(details)};
}

Vocabularies read_modes(ArchiveReader& archive, const Manifest& manifest) {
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

Decomposition read_decomposition(ArchiveReader& archive, const Manifest& manifest, Form form,
                                 const Shape& shape) {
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
  if (form == Form::cp)
    return {CpModel(read_numbers(archive, "weights.npy"), std::move(factors)), norm, fit};
  return {TuckerModel(archive.array("core.npy"), std::move(factors)), std::move(singular_values),
          norm, fit};
}

Owners read_owners(ArchiveReader& archive, const Manifest& users, const Shape& shape) {
  Owners owners{narrow<Mode>(users.get_ref<const Manifest::number_unsigned_t&>())};
  require(owners.users < shape.size(), "its users are in no mode");
  for (Mode mode = 0; mode < shape.size(); ++mode) {
    std::vector<Index>& places = owners.places.emplace_back();
    if (mode == owners.users) continue;
    std::ranges::copy(archive.indices(owners_name(mode)), std::back_inserter(places));
    const auto is_valid = [&](Index user) {
      return user < shape[owners.users] || user >= Owners::kMany;
    };
    require(
        places.size() == shape[mode] * Owners::kMostUsers && std::ranges::all_of(places, is_valid),
        "each label needs its owners");
  }
  return owners;
}

// Reads the schema, and checks that it agrees with the modes.
Schema read_checked_schema(const Manifest& manifest, const Vocabularies& modes) {
  Schema schema = read_schema(manifest.at("schema"));
  if (schema.columns) {
    // Several value columns make one more mode, and a binned column makes one mode per time unit.
    Count count = schema.columns->values.size() > 1 ? 1 : 0;
    for (const std::string& column : schema.columns->modes)
      count += std::max<Count>(
          std::ranges::count(schema.columns->bins, column, &BinnedColumn::column), 1);
    require(count == modes.size(), "its schema has other modes");
  }
  for (Mode mode = 0; mode < modes.size(); ++mode) {
    const Manifest& rules = manifest.at("labels").at(mode);
    schema.label_types.push_back(rules.contains("type") ? read_label_type(rules.at("type"))
                                                        : type_of_labels(modes[mode]));
  }
  // This throws if tf-idf lacks its weights.
  const ValueScale scale(schema.weight, modes);
  return schema;
}

std::vector<Usage> read_usage(ArchiveReader& archive, const Vocabularies& modes) {
  constexpr double kExactIntegerLimit = 0x1p53;
  std::vector<Usage> usage;
  for (Mode mode = 0; mode < modes.size(); ++mode) {
    const auto& [entries, user_counts] = usage.emplace_back(Usage{
        read_numbers(archive, usage_name(mode)), read_numbers(archive, user_counts_name(mode))});
    require(entries.size() == modes[mode].size() && user_counts.size() == entries.size() &&
                std::ranges::min(user_counts) >= 0 && std::ranges::min(entries) >= 0 &&
                std::ranges::max(entries) < kExactIntegerLimit,
            "each label needs its usage");
  }
  return usage;
}

// Reads every part of the model except its rows and its engine.
Model read_factors(ArchiveReader& archive, const Manifest& manifest) {
  Model model{manifest.at("method").get<std::string>(), read_settings(manifest.at("options")),
              read_modes(archive, manifest),
              manifest.at("entries").get_ref<const Manifest::number_unsigned_t&>()};
  manifest.at("decomposition").at("method").get_to(model.decomposition_method);
  model.decomposition = std::make_shared<const Decomposition>(read_decomposition(
      archive, manifest, method_named(model.decomposition_method).form, shape_of(model.modes)));
  model.schema = read_checked_schema(manifest, model.modes);
  model.folded_entries =
      manifest.at("folded_entries").get_ref<const Manifest::number_unsigned_t&>();
  model.fits = manifest.value("fits", model.fits);
  for (const Manifest& point : manifest.value("rank_search", Manifest::array()))
    model.rank_curve.push_back(
        {narrow<Index>(point.at("rank").get_ref<const Manifest::number_unsigned_t&>()),
         point.at("error").get<double>()});
  for (const auto& [name, member] : kNamedMeasures) {
    if (manifest.contains(name)) model.measures.*member = manifest.at(name).get<double>();
  }
  if (manifest.value("has_usage", false)) model.usage = read_usage(archive, model.modes);
  if (manifest.contains("owners_mode"))
    model.owners = read_owners(archive, manifest.at("owners_mode"), shape_of(model.modes));
  return model;
}

void read_rows(ArchiveReader& archive, const Manifest& manifest, Model& model,
               const Context& context) {
  if (manifest.value("has_known_cells", false))
    model.known_cells = std::make_shared<const SparseTensor>(
        read_known_cells(archive, shape_of(model.modes), context));
  if (!manifest.contains("trained")) return;
  const RankingEngine& engine =
      model.engine.emplace(read_trained_table(archive, manifest.at("trained"), model, context));
  const TableRows& rows = engine.table().rows;
  if (model.usage.empty()) model.usage = usage_of(*rows.cells, rows.roles.users, context);
}

// How much of a model to load. Each extent includes those before it.
enum class Extent { factors, rows, indexes };

[[noreturn]] void reject(const std::string& path, const std::exception& cause) {
  throw DataError(fmt::format("{} is not a valid model: {}", path, cause.what()));
}

Model load(const std::string& path, Extent extent, const Context& context) {
  Manifest::number_unsigned_t version = 0;
  try {
    ArchiveReader archive(path, context);
    Manifest manifest = Manifest::parse(archive.text(kManifest));
    version = manifest.at("format_version").get_ref<const Manifest::number_unsigned_t&>();
    require(version > 0, "its format version is 0");
    if (version <= kModelFormatVersion) {
      migrate(manifest);
      Model model = read_factors(archive, manifest);
      model.schema.sources = sources_at({&path, 1});
      if (extent != Extent::factors) read_rows(archive, manifest, model, context);
      // Building the indexes may find inconsistencies, which are reported as faults of the file.
      if (extent == Extent::indexes && model.engine) model.engine->prepare(context);
      return model;
    }
  } catch (const Manifest::exception& cause) {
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

Model load_model(const std::string& path, const Context& context) {
  return load(path, Extent::indexes, context);
}

Model load_model_without_indexes(const std::string& path, const Context& context) {
  return load(path, Extent::rows, context);
}

Model load_decomposition(const std::string& path, const Context& context) {
  return load(path, Extent::factors, context);
}

}  // namespace cubesvd
