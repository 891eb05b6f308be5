#include "cubesvd/io/convert.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <optional>

#include "cubesvd/base/checked.hpp"
#include "cubesvd/io/csv.hpp"
#include "cubesvd/io/write.hpp"
#include "io/tensors/coordinate_lines.hpp"
#include "io/tensors/matrix_market.hpp"

namespace cubesvd {
namespace {

using Texts = std::vector<std::vector<std::string>>;

// A format without sizes would lose a label that has no entry. This returns `x` with an explicit 0
// for each such label, or nothing if every label has an entry.
std::optional<SparseTensor> with_every_label(const SparseTensor& x, const Context& context) {
  std::optional<Entries> entries;
  for (Mode mode = 0; mode < x.order(); ++mode) {
    std::vector is_used(x.shape()[mode], false);
    for (const Index index : x.coordinates(mode)) is_used[index] = true;
    for (Shape cell(x.order(), 0); cell[mode] < is_used.size(); ++cell[mode]) {
      if (is_used[cell[mode]]) continue;
      if (!entries) entries.emplace(x.entries());
      entries->add(cell, 0);
    }
  }
  if (!entries) return std::nullopt;
  return SparseTensor(x.shape(), std::move(*entries), context);
}

bool has_sizes(Format format) {
  return format == Format::sptensor || format == Format::matrix_market;
}

void write_array(const Sink& sink, const Dataset& data, const Context& context) {
  if (const auto* array = std::get_if<DenseTensor>(&data.tensor())) return write_npy(sink, *array);
  write_npy(sink, to_dense(data.sparse(), context, data.is_partial() ? NAN : 0));
}

std::string header_of(const Dataset& data, Count entries, Format format) {
  if (format == Format::table) {
    std::string header;
    for (const Vocabulary& mode : data.modes()) header += csv_field(mode.name()) + ',';
    return header + (data.times().empty() ? "value\n" : "value,timestamp\n");
  }
  const Shape sizes = data.shape();
  if (format == Format::sptensor)
    return fmt::format("sptensor\n{}\n{}\n{}\n", sizes.size(), fmt::join(sizes, " "), entries);
  if (format == Format::tns) return {};
  return fmt::format("{} matrix coordinate real general\n{} {}\n", kMatrixMarketBanner,
                     fmt::join(sizes, " "), entries);
}

void write_entries(const Sink& sink, const Dataset& data, const SparseTensor& x, Format format) {
  Texts indices;
  for (const Vocabulary& mode : data.modes()) {
    auto& texts = indices.emplace_back(
        keeps_labels(mode, format) ? mode.labels() : Vocabulary::counting(0, mode.size()).labels());
    if (format == Format::table) std::ranges::transform(mode.all_shown(), texts.begin(), csv_field);
  }
  sink(header_of(data, x.size(), format));
  const char separator = format == Format::table ? ',' : ' ';
  std::string line;
  for (Count entry = 0; entry < x.size(); ++entry) {
    line.clear();
    for (Mode mode = 0; mode < x.order(); ++mode) {
      line += indices[mode][x.coordinates(mode)[entry]];
      line += separator;
    }
    fmt::format_to(std::back_inserter(line), "{}", x.values()[entry]);
    if (format == Format::table && !data.times().empty())
      fmt::format_to(std::back_inserter(line), ",{}", data.times()[entry]);
    line += '\n';
    sink(line);
  }
}

}  // namespace

void write_dataset(const Sink& sink, const Dataset& data, Format format, const Context& context) {
  if (format == Format::automatic || format == Format::documents)
    throw InvalidArgument("writing needs the format of a table or of a tensor");
  if (format == Format::matrix_market && data.modes().size() != 2)
    throw InvalidArgument(
        fmt::format("Matrix Market holds 2 modes, and the data has {}", data.modes().size()));
  if (format == Format::npy) return write_array(sink, data, context);
  const auto* array = std::get_if<DenseTensor>(&data.tensor());
  const auto from_array =
      array != nullptr ? std::optional(to_sparse(*array, context)) : std::nullopt;
  const SparseTensor& x = from_array ? *from_array : data.sparse();
  // In partial data an absent cell is unknown, so padding with zeros would invent values.
  // A row of padding would have no time, either.
  const bool writes_times = format == Format::table && !data.times().empty();
  const bool skips_padding =
      data.is_partial() || writes_times || (has_sizes(format) && x.size() > 0);
  const auto padded = skips_padding ? std::nullopt : with_every_label(x, context);
  write_entries(sink, data, padded ? *padded : x, format);
}

bool keeps_labels(const Vocabulary& labels, Format format) {
  if (format == Format::table) return true;
  // In a format with sizes, a gap between labels would become an empty slice.
  if (format != Format::tns)
    return labels.labels() == Vocabulary::counting(0, labels.size()).labels();
  // Other programs expect the indices of a .tns file to start at 1 and to fit in 32 bits.
  return std::ranges::all_of(labels.labels(), [](const std::string& label) {
    const std::uint64_t index = to_index(label).value_or(0);
    return index >= 1 && index <= LabelTable::kMaxSize && std::to_string(index) == label;
  });
}

bool holds_label_positions(const std::string& path) {
  std::error_code error;
  return std::filesystem::is_regular_file(path, error) &&
         InputFile(path).head().starts_with("id,name\n1,");
}

void write_label_positions(const Sink& sink, const Vocabulary& labels) {
  sink("id,name\n");
  for (Index i = 0; i < labels.size(); ++i)
    sink(fmt::format("{},{}\n", i + 1, csv_field(labels.shown(i))));
}

}  // namespace cubesvd
