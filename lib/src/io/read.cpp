#include "cubesvd/io/read.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "cubesvd/base/error.hpp"
#include "cubesvd/base/stopwatch.hpp"
#include "cubesvd/data/filters.hpp"
#include "cubesvd/data/roles.hpp"
#include "cubesvd/data/text.hpp"
#include "io/column_plan.hpp"
#include "io/dense_input.hpp"
#include "io/display_names.hpp"
#include "io/folder_source.hpp"
#include "io/matrix_market.hpp"
#include "io/npy.hpp"
#include "io/record_reader.hpp"
#include "io/table_source.hpp"
#include "io/tns.hpp"

namespace cubesvd {
namespace {

bool describes_table(const InputOptions& options) {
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
  if (trim(start).starts_with(kMatrixMarketBanner)) return Format::matrix_market;
  if (looks_like_sptensor(start)) return Format::sptensor;
  if (describes_table(options)) return Format::table;
  if (named != Format::automatic) return named;
  // A pipe has no name to go by.
  return looks_like_tns(start) ? Format::tns : Format::table;
}

void require_no_columns(const std::string& name, const InputOptions& options) {
  if (describes_table(options))
    throw InvalidArgument(
        fmt::format("{} is not a table, so it has no columns, header or delimiter", name));
}

// A table goes to `records`, and a tensor is returned.
std::optional<Result<Dataset>> read_file(const std::string& path, RecordReader& records,
                                         const InputOptions& options, const Context& context) {
  auto file = std::make_unique<InputFile>(path);
  const Format named = options.format == Format::automatic ? format_by_name(path) : options.format;
  if (named == Format::npy || file->head().starts_with(kNpyMagic)) {
    require_no_columns(file->name(), options);
    return {{label_array(read_npy(*file, context), options.missing, file->name(), context), {}}};
  }
  if (file->head().starts_with("PK\3\4")) {
    throw DataError(
        fmt::format("{}: this is a zip archive, such as a model or a workbook; unpack it, or save "
                    "the sheet as CSV",
                    file->name()));
  }
  TextStream text(std::move(file), options.encoding, context);
  const Format format = text_format(named, text.window(), options);
  if (format != Format::table) {
    require_no_columns(text.name(), options);
    return format == Format::matrix_market ? read_matrix_market(text, options.missing, context)
                                           : read_tns(text, options.missing, context);
  }
  TableSource table(std::move(text), options.table, header_test(options.columns, options.table));
  records.read(table);
  return std::nullopt;
}

Result<Dataset> join(std::span<const Result<Dataset>> parts, const Context& context) {
  std::vector<ModeSpec> modes;
  for (const Vocabulary& mode : parts[0].value.modes()) modes.push_back(mode.spec());
  DatasetBuilder builder(modes, Repeats::sum, context);
  std::vector<std::string_view> labels(modes.size());
  std::vector<std::string> notices;
  for (const auto& [data, report] : parts) {
    if (data.modes().size() != modes.size())
      throw DataError("the inputs differ in their number of modes");
    if (std::holds_alternative<DenseTensor>(data.tensor()) || data.is_partial())
      throw InvalidArgument("an array must be the only input");
    for (Count entry = 0; entry < data.values().size(); ++entry) {
      for (Mode mode = 0; mode < modes.size(); ++mode)
        labels[mode] = data.modes()[mode].label(data.sparse().coordinates(mode)[entry]);
      builder.add(labels, data.values()[entry]);
    }
    notices.insert(notices.end(), report.notices.begin(), report.notices.end());
  }
  Result<Dataset> all = std::move(builder).build();
  all.report.notices.insert(all.report.notices.begin(), notices.begin(), notices.end());
  return all;
}

Result<Dataset> read_files(std::span<const std::string> paths, const InputOptions& options,
                           const Context& context) {
  RecordReader records(options, context);
  std::vector<Result<Dataset>> tensors;
  for (const std::string& path : paths) {
    if (auto tensor = read_file(path, records, options, context))
      tensors.push_back(std::move(*tensor));
  }
  if (tensors.empty()) return std::move(records).finish();
  if (tensors.size() < paths.size())
    throw InvalidArgument("tables and tensor files cannot be one input");
  return tensors.size() == 1 ? std::move(tensors[0]) : join(tensors, context);
}

Result<Dataset> read_folder(const std::string& path, InputOptions options, const Context& context) {
  FolderSource folder(path, options.encoding, context);
  if (options.columns.modes.empty()) options.columns.modes = folder.columns();
  options.columns.words = {folder.columns()[0]};
  RecordReader records(options, context);
  records.read(folder);
  return std::move(records).finish();
}

Result<Dataset> refined(Result<Dataset> read, const InputOptions& options, const Context& context) {
  Dataset& data = read.value;
  const auto take = [&](auto step) {
    std::ranges::move(step.report.notices, std::back_inserter(read.report.notices));
    return std::move(step.value);
  };
  if (options.columns.are_taggings) std::ignore = tagging_order(names_of(data.modes()));
  if (options.missing == Missing::ignore && std::holds_alternative<SparseTensor>(data.tensor()))
    data = std::move(data).as_partial();
  if (options.columns.are_taggings || options.top || options.core)
    data = as_sparse(std::move(data), context);
  if (options.top) data = keep_top(data, *options.top, context);
  if (options.core) data = post_core(data, *options.core, context);
  if (options.weight) data = take(weighted(data, *options.weight, context));
  if (options.standardize)
    data = take(standardized(data, find_mode(data.modes(), *options.standardize), context));
  for (const NamesFile& file : options.names) {
    const Mode mode = find_mode(data.modes(), file.mode);
    LabelDetails details = take(read_display_names(data.modes()[mode], file, options, context));
    data = std::move(data).with_details(mode, std::move(details));
  }
  return read;
}

}  // namespace

Format format_by_name(const std::string& path) {
  std::filesystem::path name = fold_case(printable(path));
  if (name.extension() == ".gz") name = name.stem();
  const std::string extension = name.extension();
  if (extension.empty()) return Format::automatic;
  if (extension == ".npy") return Format::npy;
  if (extension == ".tns") return Format::tns;
  if (extension == ".sptensor") return Format::sptensor;
  return extension == ".mtx" || extension == ".mm" ? Format::matrix_market : Format::table;
}

Result<Dataset> read_dataset(std::span<const std::string> paths, const InputOptions& options,
                             const Context& context) {
  const Stopwatch stopwatch;
  if (paths.empty()) throw InvalidArgument("there is no input");
  const bool has_folder = std::ranges::any_of(paths, is_folder);
  if (has_folder && paths.size() > 1)
    throw InvalidArgument("a folder of documents must be the only input");
  Result<Dataset> result = refined(
      has_folder ? read_folder(paths[0], options, context) : read_files(paths, options, context),
      options, context);
  result.report.seconds = stopwatch.seconds();
  return result;
}

Result<Dataset> read_dataset(const std::string& path, const InputOptions& options,
                             const Context& context) {
  return read_dataset(std::span(&path, 1), options, context);
}

Result<Dataset> read_taggings(const std::string& path, InputOptions options,
                              const Context& context) {
  options.columns.are_taggings = true;
  return read_dataset(path, options, context);
}

Result<Dataset> read_dataset(RecordSource& source, const InputOptions& options,
                             const Context& context) {
  RecordReader records(options, context);
  records.read(source);
  return refined(std::move(records).finish(), options, context);
}

std::unique_ptr<RecordSource> open_table(const std::string& path, const InputOptions& options,
                                         const HeaderTest& is_header, const Context& context) {
  return std::make_unique<TableSource>(
      TextStream(std::make_unique<InputFile>(path), options.encoding, context), options.table,
      is_header);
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
