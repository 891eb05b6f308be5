#include "io/tables/folder_layout.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cubesvd/data/text.hpp"
#include "cubesvd/io/read.hpp"
#include "io/arrow/arrow_file.hpp"
#include "io/columns/column_plan.hpp"
#include "io/files/system_error.hpp"
#include "io/files/text_stream.hpp"
#include "io/tables/json_lines.hpp"

namespace cubesvd {
namespace {

using Path = std::filesystem::path;

std::vector<Path> visible_files(const Path& folder) {
  std::vector<Path> files;
  try {
    for (std::filesystem::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
      if (entry->path().filename().string().starts_with('.')) {
        entry.disable_recursion_pending();
      } else if (entry->is_regular_file()) {
        files.push_back(entry->path());
      }
    }
  } catch (const std::filesystem::filesystem_error& error) {
    throw_io_error("read", (error.path1().empty() ? folder : error.path1()).string(),
                   error.code().value());
  }
  if (files.empty()) throw DataError(folder.string() + ": the folder has no files");
  std::ranges::sort(files);
  return files;
}

// The file's name in lower case, without the extension of any compression.
Path plain_name(const Path& file) {
  const Path name = fold_case(printable(file.filename().string()));
  return names_compression(name.extension().string()) ? name.stem() : name;
}

// 10x Genomics writes a matrix of features by cells, and a list of names for each.
std::optional<FolderLayout> as_matrix_with_names(const std::vector<Path>& files) {
  const auto is_matrix = [](const Path& file) { return plain_name(file) == "matrix.mtx"; };
  if (std::ranges::count_if(files, is_matrix) != 1) return std::nullopt;
  const Path& matrix = *std::ranges::find_if(files, is_matrix);
  FolderLayout layout{.parts = {{matrix}}};
  for (const Path& file : files) {
    if (file.parent_path() != matrix.parent_path()) continue;
    const Path name = plain_name(file);
    if (name == "features.tsv" || name == "genes.tsv")
      layout.names.push_back({.mode = "1", .path = file, .is_list = true});
    if (name == "barcodes.tsv")
      layout.names.push_back({.mode = "2", .path = file, .is_list = true});
  }
  return layout.names.empty() ? std::nullopt : std::optional(layout);
}

bool is_named_as_data(const Path& file) {
  constexpr std::array kTableExtensions{".csv",    ".tsv", ".tab",     ".psv",   ".jsonl",
                                        ".ndjson", ".dat", ".parquet", ".arrow", ".feather"};
  const std::string extension = plain_name(file).extension();
  const Format format = format_by_name(file);
  return (format != Format::automatic && format != Format::table) ||
         std::ranges::count(kTableExtensions, extension) > 0;
}

// Whether a file is no part of the table: a README or a licence, a job's own file such as _SUCCESS,
// or an empty part. A folder such as _key=value is a partition, despite its underscore.
bool holds_no_rows(const Path& file, const Path& folder) {
  const auto is_job_metadata = [](const Path& step) {
    return step.string().starts_with('_') && step.string().find('=') == std::string::npos;
  };
  const std::string name = plain_name(file).stem();
  const bool is_remark = (name == "readme" || name == "license") && !is_named_as_data(file);
  if (is_remark || std::ranges::any_of(file.lexically_relative(folder), is_job_metadata))
    return true;
  std::error_code error;
  const bool is_compressed = names_compression(file.extension().string());
  return is_compressed ? InputFile(file).head().empty()
                       : std::filesystem::file_size(file, error) == 0;
}

// Such as "_SUCCESS", "part-00000" and "part-r-00000" of Hadoop and Spark, and Hive's "000000_0".
bool is_written_by_a_job(const Path& file) {
  constexpr Count kLeastDigits = 5;
  const std::string name = file.filename();
  const Count number = std::min(name.find_first_of("0123456789"), name.size());
  const Count end = std::min(name.find_first_not_of("0123456789", number), name.size());
  const bool is_numbered = end - number >= kLeastDigits;
  return name == "_SUCCESS" || (is_numbered && name.starts_with("part-")) ||
         (is_numbered && number == 0 && name.substr(end) == "_0");
}

// Whether a file is Parquet or Arrow, or starts with JSON objects or with rows of equally many
// fields. A space after a delimiter is taken as a sign of prose.
bool starts_like_table(const Path& file) {
  constexpr Count kLinesToSee = 10;
  if (arrow_format_of(file)) return true;
  const InputFile bytes(file);
  if (looks_like_json(bytes.head())) return true;
  for (const char delimiter : {',', ';', '\t', '|', '\1'}) {
    std::string_view text = bytes.head().substr(0, bytes.head().rfind('\n') + 1);
    const std::string_view first = take_line(text);
    const auto width = std::ranges::count(first, delimiter);
    bool is_table = width > 0 && !text.empty() && !first.starts_with(delimiter) &&
                    !first.ends_with(delimiter) &&
                    first.find(std::string{delimiter, ' '}) == std::string_view::npos;
    for (Count seen = 1; seen < kLinesToSee && !text.empty(); ++seen)
      is_table = std::ranges::count(take_line(text), delimiter) == width && is_table;
    if (is_table) return true;
  }
  return false;
}

// Whether the options ask for columns that documents do not have.
bool asks_for_table(const InputOptions& options) {
  const auto is_of_documents = [](const std::string& column) {
    return column == "1" || column == "2" || same_name(column, "term") ||
           same_name(column, "document");
  };
  return options.format != Format::automatic || options.table.delimiter ||
         options.table.has_header || !options.columns.values.empty() ||
         options.columns.are_taggings ||
         !std::ranges::all_of(options.columns.modes, is_of_documents);
}

// Reads Hive's partition folders, named key=value. Hive percent-encodes some of their characters.
PartFile with_partition_keys(const Path& file, const Path& folder) {
  PartFile part{file};
  for (const Path& step : file.lexically_relative(folder).parent_path()) {
    const std::string name = step;
    const Count sign = name.find('=');
    if (sign == std::string::npos || sign == 0) continue;
    const std::string value = percent_decoded(name.substr(sign + 1));
    part.keys.push_back({normalize_label(percent_decoded(name.substr(0, sign))),
                         value == "__HIVE_DEFAULT_PARTITION__" ? "" : value});
  }
  return part;
}

// Delta Lake and Iceberg keep the files of rows that have since been changed or deleted.
void refuse_versioned_table(const Path& folder, const std::vector<Path>& files) {
  for (const Path& file : files) {
    if (file.parent_path().filename() == "_delta_log" || file.string().ends_with(".metadata.json"))
      throw DataError(folder.string() +
                      ": this is a Delta Lake or Iceberg table, whose files hold old rows too; "
                      "export it as plain Parquet or CSV");
  }
}

}  // namespace

FolderLayout find_folder_layout(const Path& folder, const InputOptions& options) {
  std::vector<Path> files = visible_files(folder);
  if (options.format == Format::documents) return {.documents = std::move(files)};
  if (auto matrix = as_matrix_with_names(files)) return *matrix;
  refuse_versioned_table(folder, files);

  std::vector<Path> parts = files;
  std::erase_if(parts, [&](const Path& file) { return holds_no_rows(file, folder); });
  const bool is_of_a_job = std::ranges::any_of(files, is_written_by_a_job);
  std::vector<Path> tables;
  std::vector<Path> others;
  for (const Path& file : parts) {
    if (is_of_a_job || is_named_as_data(file) || starts_like_table(file)) {
      tables.push_back(file);
    } else {
      others.push_back(file);
    }
  }
  // A few texts among many may start like a table by chance.
  const bool has_tables =
      std::ranges::any_of(tables, is_named_as_data) || tables.size() >= others.size();
  if (has_tables && !others.empty())
    throw DataError(fmt::format(
        "{} holds tables, such as {}, and other files, such as {}; list the tables themselves, or "
        "pass `format=documents`",
        folder.string(), tables[0].filename().string(), others[0].filename().string()));
  if (parts.empty()) throw DataError(folder.string() + ": no file in the folder has any data");
  if (!others.empty() && !asks_for_table(options)) return {.documents = std::move(files)};
  FolderLayout layout;
  for (const Path& file : parts) layout.parts.push_back(with_partition_keys(file, folder));
  return layout;
}

}  // namespace cubesvd
