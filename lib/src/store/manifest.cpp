#include "store/manifest.hpp"

#include <algorithm>

#include "cubesvd/base/checked.hpp"

namespace cubesvd {
namespace {

template <class Enum>
Enum enum_named(const Manifest& name, std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, name.get<std::string>());
  if (found == names.end()) throw DataError("its schema has the unknown value " + name.dump());
  return static_cast<Enum>(found - names.begin());
}

template <class T>
void read_if_there(const Manifest& object, const char* key, std::optional<T>& into) {
  if (object.contains(key)) into = object.at(key).get<T>();
}

Manifest describe_columns(const ColumnOptions& columns) {
  Manifest json{{"modes", columns.modes},
                {"values", columns.values},
                {"time_format", columns.time_format},
                {"time_zone", columns.time_zone},
                {"are_taggings", columns.are_taggings},
                {"keep_case", columns.keep_case},
                {"words", columns.words},
                {"lists", Manifest::object()},
                {"bins", Manifest::object()}};
  for (const auto& [column, separator] : columns.lists) json["lists"][column] = separator;
  for (const auto& [column, unit] : columns.bins)
    json["bins"][column].push_back(name_of(unit, kTimeUnitNames));
  if (columns.numbers_rows) json["numbers_rows"] = true;
  if (columns.time) json["time"] = *columns.time;
  if (columns.decimal_mark) json["decimal_comma"] = *columns.decimal_mark == ',';
  if (columns.stop_words) json["stop_words"] = *columns.stop_words;
  if (!columns.words.empty())
    json.update({{"language", columns.word_rules.language}, {"stems", columns.word_rules.stems}});
  return json;
}

ColumnOptions read_columns(const Manifest& json) {
  ColumnOptions columns{.finds_time = false};
  json.at("modes").get_to(columns.modes);
  json.at("values").get_to(columns.values);
  json.at("time_format").get_to(columns.time_format);
  json.at("time_zone").get_to(columns.time_zone);
  json.at("are_taggings").get_to(columns.are_taggings);
  json.at("keep_case").get_to(columns.keep_case);
  json.at("words").get_to(columns.words);
  for (const auto& [column, separator] : json.at("lists").items())
    columns.lists.push_back({column, separator.get<std::string>()});
  for (const auto& [column, units] : json.at("bins").items()) {
    for (const Manifest& unit : units) columns.bins.push_back({column, read_time_unit(unit)});
  }
  columns.numbers_rows = json.value("numbers_rows", false);
  read_if_there(json, "time", columns.time);
  read_if_there(json, "stop_words", columns.stop_words);
  if (json.contains("decimal_comma"))
    columns.decimal_mark = json.at("decimal_comma").get<bool>() ? ',' : '.';
  if (!columns.words.empty())
    columns.word_rules = {json.at("language").get<std::string>(), json.at("stems").get<bool>()};
  return columns;
}

}  // namespace

TimeUnit read_time_unit(const Manifest& name) { return enum_named<TimeUnit>(name, kTimeUnitNames); }

Manifest to_manifest(const LabelType& type) {
  return {{"kind", name_of(type.kind, kLabelKindNames)},
          {"detail", type.detail},
          {"is_ordered", type.is_ordered}};
}

LabelType read_label_type(const Manifest& json) {
  return {enum_named<LabelType::Kind>(json.at("kind"), kLabelKindNames),
          json.at("detail").get<std::string>(), json.at("is_ordered").get<bool>()};
}

Manifest to_manifest(const Settings& settings) {
  Manifest options = Manifest::object();
  for (const auto& [name, setting] : settings)
    options[name] = std::visit([](const auto& value) { return Manifest(value); }, setting);
  return options;
}

Settings read_settings(const Manifest& options) {
  Settings settings;
  for (const auto& [name, value] : options.get_ref<const Manifest::object_t&>()) {
    if (value.is_boolean()) {
      settings[name] = value.get<bool>();
    } else if (value.is_number_unsigned()) {
      settings[name] = value.get<std::uint64_t>();
    } else if (value.is_number()) {
      settings[name] = value.get<double>();
    } else if (value.is_string()) {
      settings[name] = value.get<std::string>();
    } else if (value.at(0).is_string()) {
      settings[name] = value.get<std::vector<std::string>>();
    } else {
      Shape sizes;
      for (const Manifest& size : value.get_ref<const Manifest::array_t&>()) {
        sizes.push_back(narrow<Index>(size.get_ref<const Manifest::number_unsigned_t&>()));
      }
      settings[name] = std::move(sizes);
    }
  }
  return settings;
}

Manifest to_manifest(const Schema& schema) {
  Manifest json{{"is_recorded", schema.is_recorded},
                {"missing", name_of(schema.missing, kMissingNames)},
                {"repeats", name_of(schema.repeats, kRepeatsNames)}};
  if (schema.table.has_quoting) json["has_quoting"] = *schema.table.has_quoting;
  if (schema.saw_decimal_comma) json["saw_decimal_comma"] = true;
  if (schema.columns) json["columns"] = describe_columns(*schema.columns);
  if (schema.table.delimiter) json["delimiter"] = *schema.table.delimiter;
  if (schema.table.has_header) json["has_header"] = *schema.table.has_header;
  if (schema.weight) json["weight"] = name_of(*schema.weight, kWeightNames);
  if (schema.documents > 0) json["documents"] = schema.documents;
  return json;
}

Schema read_schema(const Manifest& json) {
  Schema schema{.is_recorded = json.at("is_recorded").get<bool>(),
                .missing = enum_named<Missing>(json.at("missing"), kMissingNames),
                .repeats = enum_named<Repeats>(json.at("repeats"), kRepeatsNames)};
  read_if_there(json, "has_quoting", schema.table.has_quoting);
  schema.saw_decimal_comma = json.value("saw_decimal_comma", false);
  if (json.contains("columns")) schema.columns = read_columns(json.at("columns"));
  read_if_there(json, "delimiter", schema.table.delimiter);
  read_if_there(json, "has_header", schema.table.has_header);
  if (json.contains("weight")) schema.weight = enum_named<Weight>(json.at("weight"), kWeightNames);
  if (json.contains("documents"))
    schema.documents = json.at("documents").get_ref<const Manifest::number_unsigned_t&>();
  return schema;
}

}  // namespace cubesvd
