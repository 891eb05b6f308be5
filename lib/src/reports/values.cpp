#include <fmt/format.h>

#include "cubesvd/base/checked.hpp"
#include "cubesvd/io/csv.hpp"
#include "cubesvd/io/write.hpp"
#include "reports/json.hpp"

namespace cubesvd {

void write_json(const Sink& sink, const Reconstruction& part,
                const std::optional<std::string>& file) {
  if (file)
    return write_line(
        sink, {{"file", *file}, {"modes", names_of(part.modes)}, {"shape", part.values.shape()}});
  if (part.modes.empty()) return write_line(sink, {{"value", part.values.values()[0]}});
  Json json{{"modes", names_of(part.modes)}, {"shape", part.values.shape()}};
  for (const Vocabulary& mode : part.modes) json["labels"].push_back(mode.all_shown());
  write_line(sink, json, "values", part.values.values());
}

void write_text(const Sink& sink, const Reconstruction& part) {
  if (part.modes.empty()) return sink(fmt::format("{:.10g}\n", part.values.values()[0]));
  write_cells_csv(sink, part.modes, part.values);
}

void write_json(const Sink& sink, const CellValues& batch, const std::optional<std::string>& file) {
  if (file) return write_line(sink, {{"file", *file}, {"rows", batch.cells.size()}});
  write_line(sink, Json::object(), "values", batch.cells.values);
}

void write_text(const Sink& sink, const CellValues& batch) {
  std::string line;
  for (const Vocabulary& mode : batch.asked) line += csv_field(mode.name()) + ',';
  sink(line + "value\n");
  for (Count row = 0; row < batch.cells.size(); ++row) {
    line.clear();
    for (Mode mode = 0; mode < batch.asked.size(); ++mode)
      line += csv_field(batch.asked[mode].label(batch.cells.coordinates[mode][row])) + ',';
    sink(fmt::format("{}{}\n", line, batch.cells.values[row]));
  }
}

Output file_of(const Reconstruction& part, const std::string& path) {
  return {path, [&part, is_csv = is_named_csv(path)](const Sink& sink) {
            if (is_csv) {
              write_cells_csv(sink, part.modes, part.values);
            } else {
              write_npy(sink, part.values);
            }
          }};
}

Output file_of(const CellValues& batch, const std::string& path) {
  return {path, [&batch, is_csv = is_named_csv(path)](const Sink& sink) {
            if (is_csv) {
              write_text(sink, batch);
            } else {
              write_npy(sink, DenseTensor({narrow<Index>(batch.cells.size())}, batch.cells.values));
            }
          }};
}

}  // namespace cubesvd
