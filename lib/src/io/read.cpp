#include "cubesvd/io/read.hpp"

#include <filesystem>

#include "cubesvd/base/error.hpp"
#include "cubesvd/base/stopwatch.hpp"
#include "cubesvd/data/filters.hpp"
#include "cubesvd/data/roles.hpp"
#include "io/dense_input.hpp"
#include "io/npy.hpp"
#include "io/record_reader.hpp"
#include "io/table_source.hpp"
#include "io/tns.hpp"

namespace cubesvd {
namespace {

bool describes_table(const InputOptions& options) {
  return !options.columns.modes.empty() || !options.columns.values.empty() ||
         options.table.delimiter || options.table.has_header;
}

Format format_of(const std::string& path, const InputFile& file, const InputOptions& options) {
  if (options.format != Format::automatic) return options.format;
  if (file.head().starts_with(kNpyMagic)) return Format::npy;
  if (file.head().starts_with("PK\3\4")) {
    throw DataError(
        fmt::format("{}: this is a zip archive, such as a model or a workbook; unpack it, or save "
                    "the sheet as CSV",
                    file.name()));
  }
  std::filesystem::path name = printable(path);
  if (name.extension() == ".gz") name = name.stem();
  const std::string extension = fold_case(name.extension().string());
  if (extension == ".npy") return Format::npy;
  if (describes_table(options)) return Format::table;
  // A pipe has no extension to go by.
  const bool is_tns = extension.empty() ? looks_like_tns(file.head()) : extension == ".tns";
  return is_tns ? Format::tns : Format::table;
}

Result<Dataset> read_records(RecordSource& source, const InputOptions& options,
                             const Context& context) {
  RecordReader reader(options, context);
  reader.read(source);
  return std::move(reader).finish();
}

Result<Dataset> read_file(const std::string& path, const InputOptions& options,
                          const Context& context) {
  auto file = std::make_unique<InputFile>(path);
  const Format format = format_of(path, *file, options);
  if (format != Format::table && describes_table(options)) {
    throw InvalidArgument(
        fmt::format("{} is not a table, so it has no columns, header or delimiter", file->name()));
  }
  if (format == Format::npy) {
    return {label_array(read_npy(*file, context), options.missing, file->name()), {}};
  }
  TextStream text(std::move(file), options.encoding, context);
  if (format == Format::tns) return read_tns(text, options.missing, context);
  TableSource table(std::move(text), options.table, header_test(options.columns, options.table));
  return read_records(table, options, context);
}

Result<Dataset> refined(Result<Dataset> read, const InputOptions& options, const Context& context) {
  Dataset& data = read.value;
  if (options.columns.are_taggings) std::ignore = tagging_order(names_of(data.modes()));
  if (options.columns.are_taggings || options.top || options.core)
    data = as_sparse(std::move(data), context);
  if (options.top) data = keep_top(data, *options.top, context);
  if (options.core) data = post_core(data, *options.core, context);
  return read;
}

}  // namespace

Result<Dataset> read_dataset(const std::string& path, const InputOptions& options,
                             const Context& context) {
  const Stopwatch stopwatch;
  Result<Dataset> result = refined(read_file(path, options, context), options, context);
  result.report.seconds = stopwatch.seconds();
  return result;
}

Result<Dataset> read_dataset(RecordSource& source, const InputOptions& options,
                             const Context& context) {
  return refined(read_records(source, options, context), options, context);
}

std::unique_ptr<RecordSource> open_table(const std::string& path, const InputOptions& options,
                                         const HeaderTest& is_header, const Context& context) {
  return std::make_unique<TableSource>(
      TextStream(std::make_unique<InputFile>(path), options.encoding, context), options.table,
      is_header);
}

}  // namespace cubesvd
