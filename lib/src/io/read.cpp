#include "cubesvd/io/read.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/parallel.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/base/stopwatch.hpp"
#include "cubesvd/data/filters.hpp"
#include "cubesvd/data/roles.hpp"
#include "cubesvd/data/text.hpp"
#include "cubesvd/data/weighting.hpp"
#include "io/arrow/arrow_file.hpp"
#include "io/columns/column_reader.hpp"
#include "io/columns/value_columns.hpp"
#include "io/formats.hpp"
#include "io/read_for_model.hpp"
#include "io/tables/display_names.hpp"
#include "io/tables/folder_layout.hpp"
#include "io/tables/folder_source.hpp"
#include "io/tables/open_table.hpp"
#include "io/tables/table_layout.hpp"
#include "io/tensors/coordinates_input.hpp"
#include "io/tensors/dense_input.hpp"
#include "io/tensors/tns.hpp"

namespace cubesvd {
namespace {

bool has_table_options(const InputOptions& options) {
  const ColumnOptions& columns = options.columns;
  return !columns.modes.empty() || !columns.values.empty() || !columns.lists.empty() ||
         !columns.words.empty() || !columns.bins.empty() || options.table.delimiter ||
         options.table.has_header;
}

bool is_folder(const std::string& path) {
  std::error_code error;
  return path != "-" && std::filesystem::is_directory(path, error);
}

Format text_format(Format named, std::string_view start, const InputOptions& options) {
  if (options.format != Format::automatic) return options.format;
  for (const TensorFormat& known : tensor_formats()) {
    if (known.has_signature != nullptr && known.has_signature(start)) return known.format;
  }
  if (has_table_options(options)) return Format::table;
  if (named != Format::automatic) return named;
  // A pipe has no file extension, so its content decides.
  return looks_like_tns(start) ? Format::tns : Format::table;
}

void require_no_columns(const std::string& name, const InputOptions& options) {
  if (has_table_options(options))
    throw InvalidArgument(
        fmt::format("{} is not a table, so it has no columns, header or delimiter", name));
}

// Refuses a first row that is mostly numbers when a wildcard selects the values. If the file has no
// header, that row of data would silently become the column names.
void require_evident_header(const BatchSource& table, const InputOptions& options) {
  const std::vector<std::string>& names = table.columns();
  const Count numbers = std::ranges::count_if(names, looks_like_value);
  if (options.table.has_header || !options.columns.modes.empty() ||
      !has_value_pattern(table, options.columns) || 2 * numbers < names.size())
    return;
  throw DataError(
      table.where_header() +
      ": this row of numbers could be the header or data; pass `header` or `no-header`");
}

// Reads one file. The rows of a table go to `reader`, and nothing is returned. A tensor is
// returned.
std::optional<RawTensor> read_file(const PartFile& part, const ArrowDecoder& decode_arrow,
                                   ColumnReader& reader, const ModelColumns* model,
                                   const InputOptions& options, const Context& context) {
  const std::string& path = part.path;
  if (const auto format = decode_arrow ? arrow_format_of(path) : std::nullopt) {
    reader.read(*open_arrow_file(path, *format, decode_arrow), part.keys);
    return std::nullopt;
  }
  auto file = std::make_unique<InputFile>(path);
  const Format named = options.format == Format::automatic ? format_by_name(path) : options.format;
  for (const TensorFormat& known : tensor_formats()) {
    if (known.read_bytes == nullptr) continue;
    if (named != known.format && !known.has_signature(file->head())) continue;
    require_no_columns(file->name(), options);
    return known.read_bytes(*file, context);
  }
  TextStream text(std::move(file), options.encoding, context);
  const Format format = text_format(named, text.window(), options);
  if (format != Format::table) {
    require_no_columns(text.name(), options);
    return std::ranges::find(tensor_formats(), format, &TensorFormat::format)
        ->read_text(text, options, context);
  }
  InputOptions reading = reader.options();
  const bool is_json = is_json_lines(text, reading);
  // If "no header" was only inherited from the model's own input, this file may still have one.
  if (!options.table.has_header && reading.table.has_header == false && !is_json &&
      starts_with_header(text, reading.table, names_taggings))
    reading.table.has_header = true;
  const HeaderTest is_header =
      is_json ? HeaderTest{} : header_test(reader.options(), model, part.keys);
  const OpenTable table(std::move(text), reading, is_header);
  if (table.is_delimited()) require_evident_header(table.rows(), reading);
  reader.read(table.rows(), part.keys);
  return std::nullopt;
}

Result<Dataset> label_tensors(std::vector<RawTensor> tensors, const std::string& name,
                              const InputOptions& options, Repeats repeats,
                              const Context& context) {
  std::vector<IndexedEntries> parts;
  for (RawTensor& tensor : tensors) {
    if (auto* array = std::get_if<DenseTensor>(&tensor)) {
      if (tensors.size() > 1) throw InvalidArgument("an array must be the only input");
      return {label_array(std::move(*array), options, name, context), {}};
    }
    parts.push_back(std::get<IndexedEntries>(std::move(tensor)));
  }
  const ThreadScope threads(context);
  const Mode order = parts[0].indices.size();
  auto [modes, entries] = join_parts(std::move(parts), order);
  if (entries.size() == 0) throw DataError(fmt::format("{}: the input has no entries", name));
  return make_dataset(std::move(modes), std::move(entries), repeats, {}, context);
}

Result<Dataset> read_files(std::span<const PartFile> parts, const ArrowDecoder& decode_arrow,
                           const InputOptions& options, const ModelColumns* model,
                           const Context& context) {
  ColumnReader reader(options, model, context);
  std::vector<RawTensor> tensors;
  for (const PartFile& part : parts) {
    if (auto tensor = read_file(part, decode_arrow, reader, model, options, context))
      tensors.push_back(std::move(*tensor));
  }
  if (tensors.empty()) return std::move(reader).finish();
  if (tensors.size() < parts.size())
    throw InvalidArgument("tables and tensor files cannot be one input");
  return label_tensors(std::move(tensors), parts[0].path == "-" ? "standard input" : parts[0].path,
                       options, repeats_of_values(options, model), context);
}

Result<Dataset> read_source(BatchSource& source, const InputOptions& options,
                            const ModelColumns* model, const Context& context) {
  ColumnReader reader(options, model, context);
  reader.read(source);
  return std::move(reader).finish();
}

Dataset copy_tensor(const Dataset& data, const InputOptions& options, const Context& context) {
  require_no_columns("the array", options);
  const auto* dense = std::get_if<DenseTensor>(&data.tensor());
  if (dense == nullptr) return data;
  return {data.modes(), label_array(*dense, options, "the array", context).tensor()};
}

Result<Dataset> read_documents(const std::string& folder, FolderLayout layout, InputOptions options,
                               const ModelColumns* model, const Context& context) {
  FolderSource documents(folder, std::move(layout.documents), options.encoding, context);
  if (options.columns.modes.empty()) options.columns.modes = documents.columns();
  options.columns.words = {documents.columns()[0]};
  return read_source(documents, options, model, context);
}

// A folder may bring files of display names, which are added to `options`.
Result<Dataset> read_cells(const Input& input, InputOptions& options, const ModelColumns* model,
                           const Context& context) {
  if (input.source != nullptr) return read_source(*input.source, options, model, context);
  if (input.tensor != nullptr) return {copy_tensor(*input.tensor, options, context), {}};
  if (input.coordinates != nullptr) {
    require_no_columns("the tensor", options);
    return merge_coordinates(*input.coordinates, options, repeats_of_values(options, model),
                             context);
  }
  if (input.paths.empty()) throw InvalidArgument("there is no input");
  std::vector<PartFile> parts;
  for (const std::string& path : input.paths) {
    if (!is_folder(path)) {
      if (options.format == Format::documents)
        throw InvalidArgument("`format=documents` needs a folder");
      parts.push_back({path});
      continue;
    }
    FolderLayout layout = find_folder_layout(path, options);
    if (input.paths.size() > 1 && (layout.parts.empty() || !layout.names.empty()))
      throw InvalidArgument(
          "a folder of documents, or of a matrix with names, must be the only input");
    if (layout.parts.empty())
      return read_documents(path, std::move(layout), options, model, context);
    std::ranges::move(layout.parts, std::back_inserter(parts));
    // The user's own names for a mode take the place of the folder's.
    std::erase_if(layout.names, [&](const NamesFile& own) {
      return std::ranges::any_of(
          options.names, [&](const NamesFile& given) { return given.mode.ends_with(own.mode); });
    });
    std::ranges::move(layout.names, std::back_inserter(options.names));
  }
  return read_files(parts, input.decode_arrow, options, model, context);
}

// Reads the input, and then applies the filters, the weights and the display names, in the order
// that docs/reference/formats.md gives.
Result<Dataset> read_and_transform(const Input& input, InputOptions options,
                                   const ModelColumns* model, const Context& context) {
  const Stopwatch stopwatch;
  const ThreadScope threads(context);
  auto [data, report] = read_cells(input, options, model, context);
  Schema schema = data.schema();
  schema.missing = options.missing;
  schema.sources = input.sources();
  for (const NamesFile& file : options.names) schema.sources.add(file.input().sources());
  data = std::move(data).with_schema(std::move(schema));

  // Called only for its check: it throws unless there are three modes.
  if (options.columns.are_taggings) std::ignore = tagging_order(names_of(data.modes()));
  if (options.missing == Missing::ignore && std::holds_alternative<SparseTensor>(data.tensor()))
    data = std::move(data).as_partial();
  if (options.columns.are_taggings || options.top || options.core)
    data = as_sparse(std::move(data), context);
  if (options.top) data = keep_top(data, *options.top, context);
  if (options.core) data = post_core(data, *options.core, context);
  if (options.weight) data = report.take(weighted(std::move(data), *options.weight, context));
  if (options.standardize)
    data = report.take(standardized(std::move(data), *options.standardize, context));
  for (const NamesFile& file : options.names) {
    const Mode mode = find_mode(data.modes(), file.mode);
    LabelDetails details =
        report.take(read_display_names(data.modes()[mode], file, options, context));
    data = std::move(data).with_details(mode, std::move(details));
  }
  report.seconds = stopwatch.seconds();
  return {std::move(data), std::move(report)};
}

}  // namespace

Result<Dataset> read_dataset(const Input& input, const InputOptions& options,
                             const Context& context) {
  return read_and_transform(input, options, nullptr, context);
}

Result<Dataset> read_taggings(const Input& input, InputOptions options, const Context& context) {
  options.columns.are_taggings = true;
  return read_dataset(input, options, context);
}

Result<Dataset> read_for_model(const Input& input, const ModelColumns& model, InputOptions options,
                               const Context& context) {
  if (options.missing == Missing::error) options.missing = model.schema.missing;
  return read_and_transform(input, std::move(options), &model, context);
}

std::string read_text(const std::string& path, const std::string& encoding,
                      const Context& context) {
  TextStream text(std::make_unique<InputFile>(path), encoding, context);
  while (!text.is_final()) {
    if (text.window().size() >= TextStream::kMaxRecord)
      throw LimitExceeded(fmt::format("{}: the text is longer than the limit of {}; split it",
                                      text.name(), format_bytes(TextStream::kMaxRecord)));
    text.read_more(1);
  }
  text.require_text(text.window(), 1);
  return std::string(text.window());
}

}  // namespace cubesvd
