#include "store/trained_table.hpp"

#include "cubesvd/base/checked.hpp"
#include "rank/synonyms.hpp"
#include "rank/table_rows.hpp"
#include "store/members.hpp"

namespace cubesvd {
namespace {

using MemberOfMode = std::string (*)(Mode);

void write_coordinates(ArchiveWriter& archive, const Entries& entries, MemberOfMode member,
                       Compression compression = Compression::none) {
  for (Mode mode = 0; mode < entries.coordinates.size(); ++mode)
    archive.add_indices(member(mode), entries.coordinates[mode], compression);
}

void write_numbers(ArchiveWriter& archive, const std::string& member,
                   std::span<const double> numbers) {
  archive.add_array(member, {narrow<Index>(numbers.size())}, numbers);
}

// If `values` names no member, each value is 1.
Entries read_entries(ArchiveReader& archive, Mode order, MemberOfMode member,
                     const char* values = nullptr) {
  Entries entries;
  for (Mode mode = 0; mode < order; ++mode)
    entries.coordinates.push_back(archive.indices(member(mode)));
  entries.values = values != nullptr ? archive.array(values).release()
                                     : Buffer<double>(entries.coordinates[0].size(), 1.0);
  return entries;
}

SparseTensor to_cells(const Shape& shape, const Entries& entries, const Context& context) {
  SparseTensor cells(shape, entries, context);
  if (cells.entries() != entries) throw DataError("its rows are not sorted and distinct");
  return cells;
}

Mode read_mode(const Manifest& number, const Model& model) {
  const Mode mode = number.get_ref<const Manifest::number_unsigned_t&>();
  if (mode >= model.modes.size()) throw DataError("it speaks of a mode that it does not have");
  return mode;
}

TableRows read_table_rows(ArchiveReader& archive, const Manifest& description, const Model& model,
                          const Context& context) {
  const Shape shape = shape_of(model.modes);
  const bool are_taggings = description.at("are_taggings").get<bool>();
  const Entries cells = are_taggings ? read_entries(archive, shape.size(), taggings_name)
                                     : read_entries(archive, shape.size(), rows_name, kRowCounts);
  TableRows rows{std::make_shared<const SparseTensor>(to_cells(shape, cells, context)), nullptr,
                 are_taggings ? Roles::of_taggings()
                              : roles_of_table(model.modes, model.schema, model.options)};
  if (!description.at("has_times").get<bool>()) return rows;

  const DenseTensor times = archive.array(kTimes);
  if (times.values().empty()) throw DataError("its times are missing");
  // Each tagging is one event, so the file stores no separate coordinates for the events.
  if (are_taggings) {
    rows.events = std::make_shared<const EventTable>(shape, cells, times.values(), context);
    return rows;
  }
  rows.events = std::make_shared<const EventTable>(
      shape, read_entries(archive, shape.size(), events_name, kEventValues), times.values(),
      context);
  if (rows.events->to_tensor(Repeats::count_once, context).entries().coordinates !=
      cells.coordinates)
    throw DataError("its events are not those of its rows");
  return rows;
}

}  // namespace

Manifest write_trained_table(ArchiveWriter& archive, const TrainedTable& table) {
  const auto& [cells, events, roles] = table.rows;
  write_coordinates(archive, cells->entries(), roles.are_taggings ? taggings_name : rows_name);
  if (!roles.are_taggings) write_numbers(archive, kRowCounts, cells->values());
  if (events) write_numbers(archive, kTimes, events->times());
  if (events && !roles.are_taggings) {
    write_coordinates(archive, events->rows(), events_name);
    write_numbers(archive, kEventValues, events->rows().values);
  }

  Manifest description{{"are_taggings", roles.are_taggings},
                       {"has_times", events != nullptr},
                       {"parts", Manifest::array()},
                       {"rankers", Manifest::array()}};
  for (const auto& [name, part] : table.learned.parts) {
    archive.add_array(part_name(name), part.values.shape(), part.values.values());
    Manifest& entry = description["parts"].emplace_back(Manifest{{"name", name}});
    if (part.label_mode) entry["label_mode"] = *part.label_mode;
  }
  for (const auto& [mode, layout] : table.rankers) {
    description["rankers"].push_back({{"mode", mode},
                                      {"method", layout.method},
                                      {"prior", layout.prior},
                                      {"signals", layout.signals},
                                      {"features", layout.features},
                                      {"trees", layout.trees}});
  }
  return description;
}

TrainedTable read_trained_table(ArchiveReader& archive, const Manifest& description,
                                const Model& model, const Context& context) {
  TrainedTable table{read_table_rows(archive, description, model, context),
                     {{}, model.decomposition}};
  for (const Manifest& entry : description.at("parts")) {
    const auto name = entry.at("name").get<std::string>();
    Part& part = table.learned.parts[name];
    part = {archive.array(part_name(name))};
    if (entry.contains("label_mode")) part.label_mode = read_mode(entry.at("label_mode"), model);
  }
  for (const Manifest& entry : description.at("rankers")) {
    RankerLayout& layout = table.rankers[read_mode(entry.at("mode"), model)];
    entry.at("method").get_to(layout.method);
    entry.at("prior").get_to(layout.prior);
    entry.at("signals").get_to(layout.signals);
    entry.at("features").get_to(layout.features);
    entry.at("trees").get_to(layout.trees);
  }
  // Format 1 has no vectors for similar labels.
  if (description.value("lacks_label_vectors", false))
    learn_label_vectors({TableIndex(table.rows), 0, {}, {}, kDefaultSeed, context}, table.learned);
  return table;
}

// Sorted indices compress very well, and there may be one for almost every cell of an array.
void write_known_cells(ArchiveWriter& archive, const SparseTensor& cells) {
  write_coordinates(archive, cells.entries(), known_cells_name, Compression::deflate);
}

SparseTensor read_known_cells(ArchiveReader& archive, const Shape& shape, const Context& context) {
  return to_cells(shape, read_entries(archive, shape.size(), known_cells_name), context);
}

}  // namespace cubesvd
