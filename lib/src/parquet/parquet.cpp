#include "cubesvd/parquet/parquet.hpp"

#include <arrow/c/abi.h>
#include <arrow/c/bridge.h>
#include <arrow/io/file.h>
#include <arrow/ipc/reader.h>
#include <arrow/record_batch.h>
#include <arrow/table.h>
#include <arrow/util/iterator.h>
#include <fmt/format.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/file_reader.h>

#include <algorithm>

#include "base/parallel.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "cubesvd/io/arrow_stream.hpp"
#include "io/arrow/arrow_file.hpp"
#include "io/columns/column_types.hpp"

namespace cubesvd {
namespace {

// Whether all pages of a column are dictionary-encoded. Only such a column is read as a dictionary,
// so that each text is looked up once per batch. For any other column Arrow would have to build the
// dictionary, which is slower than the library's own lookup.
bool is_dictionary_encoded(const parquet::FileMetaData& metadata, int leaf) {
  for (int group = 0; group < metadata.num_row_groups(); ++group) {
    const auto chunk = metadata.RowGroup(group)->ColumnChunk(leaf);
    const auto is_plain = [](const parquet::PageEncodingStats& pages) {
      return pages.page_type != parquet::PageType::DICTIONARY_PAGE &&
             pages.encoding == parquet::Encoding::PLAIN;
    };
    if (!chunk->has_dictionary_page() || std::ranges::any_of(chunk->encoding_stats(), is_plain))
      return false;
  }
  return metadata.schema()->Column(leaf)->max_repetition_level() == 0;
}

// Decodes the columns in parallel. A batch never spans row groups, since each group has its own
// dictionaries.
class ParquetBatches final : public arrow::RecordBatchReader {
 public:
  ParquetBatches(std::unique_ptr<parquet::arrow::FileReader> file,
                 std::shared_ptr<arrow::Schema> fields,
                 std::vector<std::unique_ptr<parquet::arrow::ColumnReader>> columns)
      : file_(std::move(file)),
        schema_(std::move(fields)),
        columns_(std::move(columns)),
        metadata_(file_->parquet_reader()->metadata()) {}

  [[nodiscard]] std::shared_ptr<arrow::Schema> schema() const override { return schema_; }

  arrow::Status ReadNext(std::shared_ptr<arrow::RecordBatch>* batch) override {
    constexpr std::int64_t kMostRows = 1 << 20;
    batch->reset();
    if (pieces_) ARROW_RETURN_NOT_OK(pieces_->ReadNext(batch));
    if (*batch) return arrow::Status::OK();
    while (rows_left_ <= 0 && next_group_ < metadata_->num_row_groups())
      rows_left_ = metadata_->RowGroup(next_group_++)->num_rows();
    if (rows_left_ <= 0) return arrow::Status::OK();
    const std::int64_t rows = std::min(rows_left_, kMostRows);
    rows_left_ -= rows;
    pieces_.reset();
    arrow::ChunkedArrayVector arrays(columns_.size());
    std::vector<arrow::Status> statuses(columns_.size());
    for_each_part(columns_.size(),
                  [&](Count k) { statuses[k] = columns_[k]->NextBatch(rows, &arrays[k]); });
    for (const arrow::Status& status : statuses) ARROW_RETURN_NOT_OK(status);
    // Give INT96 timestamps the zone that `with_zone_if_int96` has put in the schema.
    for (int k = 0; k < schema_->num_fields(); ++k) {
      if (arrays[k]->type()->id() != arrow::Type::TIMESTAMP) continue;
      ARROW_ASSIGN_OR_RAISE(arrays[k], arrays[k]->View(schema_->field(k)->type()));
    }
    const auto table = arrow::Table::Make(schema_, std::move(arrays), rows);
    ARROW_RETURN_NOT_OK(table->Validate());
    return pieces_.emplace(table).ReadNext(batch);
  }

 private:
  std::unique_ptr<parquet::arrow::FileReader> file_;
  std::shared_ptr<arrow::Schema> schema_;
  std::vector<std::unique_ptr<parquet::arrow::ColumnReader>> columns_;
  std::shared_ptr<parquet::FileMetaData> metadata_;
  /// The decoded rows that are still to be returned, cut where the columns' chunks end.
  std::optional<arrow::TableBatchReader> pieces_;
  int next_group_ = 0;
  std::int64_t rows_left_ = 0;
};

// Spark, Hive and Impala write instants as INT96, and Arrow reads those as times of a local clock.
std::shared_ptr<arrow::Field> with_zone_if_int96(const parquet::arrow::SchemaField& column,
                                                 const parquet::FileMetaData& metadata) {
  const bool is_int96 =
      column.is_leaf() && column.field->type()->id() == arrow::Type::TIMESTAMP &&
      metadata.schema()->Column(column.column_index)->physical_type() == parquet::Type::INT96;
  if (!is_int96) return column.field;
  const auto& type = static_cast<const arrow::TimestampType&>(*column.field->type());
  return column.field->WithType(
      arrow::timestamp(type.unit(), type.timezone().empty() ? "UTC" : type.timezone()));
}

class FileDecoder {
 public:
  explicit FileDecoder(std::string path) : path_(std::move(path)) {}

  DecodedFile open(ArrowFormat format, const std::vector<Count>& wanted) {
    const auto file = take(arrow::io::ReadableFile::Open(path_));
    ArrowArrayStream stream{};
    check(arrow::ExportRecordBatchReader(
        format == ArrowFormat::parquet ? parquet_batches(file, wanted) : ipc_batches(file, wanted),
        &stream));
    return {open_arrow_stream(stream, path_), stated_rows_};
  }

 private:
  using File = std::shared_ptr<arrow::io::ReadableFile>;
  using Batches = std::shared_ptr<arrow::RecordBatchReader>;

  void check(const arrow::Status& status) const {
    if (!status.ok())
      throw IoError(fmt::format("cannot read {}: {}", path_, printable(status.message())));
  }
  template <class T>
  T take(arrow::Result<T> result) const {
    check(result.status());
    return std::move(result).ValueUnsafe();
  }

  Batches parquet_batches(const File& file, const std::vector<Count>& wanted) {
    parquet::arrow::FileReaderBuilder builder;
    parquet::ReaderProperties reading;
    reading.set_page_checksum_verification(true);
    check(builder.Open(file, reading));
    const auto metadata = builder.raw_reader()->metadata();
    stated_rows_ = metadata->num_rows();
    parquet::ArrowReaderProperties properties;
    // Nanoseconds would wrap around outside the years 1677 to 2262.
    properties.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MICRO);
    for (int leaf = 0; leaf < metadata->num_columns(); ++leaf)
      properties.set_read_dictionary(leaf, is_dictionary_encoded(*metadata, leaf));
    auto reader = take(builder.properties(properties)->Build());
    arrow::FieldVector fields;
    std::vector<std::unique_ptr<parquet::arrow::ColumnReader>> columns;
    const auto& all = reader->manifest().schema_fields;
    // With no column wanted, the caller asks only for the names and types of all columns.
    const bool wants_schema_only = wanted.empty();
    for (Count position = 0; position < all.size(); ++position) {
      if (!wants_schema_only && !std::ranges::binary_search(wanted, position)) continue;
      fields.push_back(with_zone_if_int96(all[position], *metadata));
      if (!wants_schema_only)
        check(reader->GetColumn(static_cast<int>(position), &columns.emplace_back()));
    }
    return std::make_shared<ParquetBatches>(std::move(reader), arrow::schema(std::move(fields)),
                                            std::move(columns));
  }

  [[nodiscard]] Batches ipc_batches(const File& file, const std::vector<Count>& wanted) const {
    arrow::ipc::IpcReadOptions options;
    for (const Count position : wanted)
      options.included_fields.push_back(static_cast<int>(position));
    const auto reader = take(arrow::ipc::RecordBatchFileReader::Open(file, options));
    auto next = [reader,
                 number = 0]() mutable -> arrow::Result<std::shared_ptr<arrow::RecordBatch>> {
      if (number == reader->num_record_batches()) return nullptr;
      ARROW_ASSIGN_OR_RAISE(auto batch, reader->ReadRecordBatch(number++));
      // Offsets in a damaged file could point anywhere.
      ARROW_RETURN_NOT_OK(batch->ValidateFull());
      return batch;
    };
    return take(arrow::RecordBatchReader::MakeFromIterator(
        arrow::MakeFunctionIterator(std::move(next)), reader->schema()));
  }

  std::string path_;
  std::optional<Count> stated_rows_;
};

std::unique_ptr<BatchSource> open_one_of_several(const std::string& path) {
  const auto format = arrow_format_of(path);
  if (!format) throw DataError(fmt::format("{} is no Parquet or Arrow file", path));
  return open_arrow_file(path, *format, decode_arrow_file);
}

class ArrowFiles final : public BatchSource {
 public:
  explicit ArrowFiles(std::vector<std::string> paths)
      : paths_(std::move(paths)), first_(open_one_of_several(paths_.at(0))) {}

  [[nodiscard]] std::string name() const override { return paths_[0]; }
  [[nodiscard]] const std::vector<std::string>& columns() const override {
    return first_->columns();
  }
  [[nodiscard]] std::string where(Count row) const override {
    return open_ ? open_->where(row) : name();
  }
  [[nodiscard]] std::string list_separator(Count position) const override {
    return first_->list_separator(position);
  }
  [[nodiscard]] LabelType type(Count position) const override { return first_->type(position); }

  [[nodiscard]] ColumnBatch next(std::span<const ColumnRequest> requests) override {
    while (true) {
      ColumnBatch batch = open_ ? open_->next(requests) : ColumnBatch{};
      if (batch.rows > 0 || opened_ == paths_.size()) return batch;
      open_next(requests);
    }
  }

 private:
  void open_next(std::span<const ColumnRequest> requests) {
    open_ = open_one_of_several(paths_[opened_++]);
    if (open_->columns() != columns())
      throw DataError(fmt::format("{} has other columns than {}", open_->name(), name()));
    for (const auto& [position, use] : requests) {
      // Labels match across files only if their columns have one type. Text files are also checked
      // for 7 against 7.0, but typed columns cannot differ so, and no cells are passed.
      if (use == ColumnUse::labels)
        ColumnContent(*first_, position, /*cells=*/{}, /*rows=*/0)
            .require_same({*open_, position, /*cells=*/{}, /*rows=*/0});
    }
  }

  std::vector<std::string> paths_;
  std::unique_ptr<BatchSource> first_;
  std::unique_ptr<BatchSource> open_;
  Count opened_ = 0;
};

}  // namespace

DecodedFile decode_arrow_file(const std::string& path, ArrowFormat format,
                              const std::vector<Count>& columns) {
  return FileDecoder(path).open(format, columns);
}

bool is_arrow_file(const std::string& path) { return arrow_format_of(path).has_value(); }

std::unique_ptr<BatchSource> open_arrow_files(std::vector<std::string> paths) {
  return std::make_unique<ArrowFiles>(std::move(paths));
}

}  // namespace cubesvd
