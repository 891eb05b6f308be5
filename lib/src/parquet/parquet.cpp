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
#include <filesystem>
#include <fstream>
#include <numeric>

#include "base/parallel.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "cubesvd/io/arrow_stream.hpp"

namespace cubesvd {
namespace {

constexpr std::string_view kParquetStart = "PAR1\x15";

std::string start_of(const std::string& path) {
  std::string start(8, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start;
}

// Whether a column's texts are all in dictionaries. Each is then looked up once in a batch. Of any
// other column Arrow would build a dictionary, which is slower than our own lookup.
bool has_only_codes(const parquet::FileMetaData& metadata, int leaf) {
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

// Decodes the columns side by side. A batch ends with its row group, whose dictionaries it has.
class ParquetBatches final : public arrow::RecordBatchReader {
 public:
  ParquetBatches(std::shared_ptr<arrow::Schema> fields,
                 std::vector<std::unique_ptr<parquet::arrow::ColumnReader>> columns,
                 std::shared_ptr<parquet::FileMetaData> metadata)
      : schema_(std::move(fields)), columns_(std::move(columns)), metadata_(std::move(metadata)) {}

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
    const auto table = arrow::Table::Make(schema_, std::move(arrays), rows);
    ARROW_RETURN_NOT_OK(table->Validate());
    return pieces_.emplace(table).ReadNext(batch);
  }

 private:
  std::shared_ptr<arrow::Schema> schema_;
  std::vector<std::unique_ptr<parquet::arrow::ColumnReader>> columns_;
  std::shared_ptr<parquet::FileMetaData> metadata_;
  std::optional<arrow::TableBatchReader> pieces_;
  int next_group_ = 0;
  std::int64_t rows_left_ = 0;
};

// One file as a stream of rows.
class ArrowFile {
 public:
  /// @param wanted the positions of the columns to read, ascending; or none, for the names of all.
  ArrowFile(std::string path, const std::vector<Count>& wanted) : path_(std::move(path)) {
    if (!is_arrow_file(path_))
      throw DataError(fmt::format("{} is no Parquet or Arrow file, and another input is", path_));
    const auto file = take(arrow::io::ReadableFile::Open(path_));
    ArrowArrayStream stream{};
    check(arrow::ExportRecordBatchReader(start_of(path_).starts_with(kParquetStart)
                                             ? parquet_batches(file, wanted)
                                             : ipc_batches(file, wanted),
                                         &stream));
    rows_ = open_arrow_stream(stream, path_);
  }

  [[nodiscard]] BatchSource& rows() const { return *rows_; }
  /// 0 for an Arrow file, whose footer does not say.
  [[nodiscard]] Count stated_rows() const {
    return parquet_ ? std::max<std::int64_t>(parquet_->parquet_reader()->metadata()->num_rows(), 0)
                    : 0;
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

  void require_all_rows_in_groups(const parquet::FileMetaData& metadata) const {
    Count rows = 0;
    for (int group = 0; group < metadata.num_row_groups(); ++group)
      rows += static_cast<Count>(metadata.RowGroup(group)->num_rows());
    if (rows != static_cast<Count>(metadata.num_rows()))
      throw DataError(
          fmt::format("{} is damaged: its row groups have {} rows, and its footer says {}", path_,
                      rows, metadata.num_rows()));
  }

  Batches parquet_batches(const File& file, const std::vector<Count>& wanted) {
    parquet::arrow::FileReaderBuilder builder;
    parquet::ReaderProperties reading;
    reading.set_page_checksum_verification(true);
    check(builder.Open(file, reading));
    const auto metadata = builder.raw_reader()->metadata();
    require_all_rows_in_groups(*metadata);
    parquet::ArrowReaderProperties properties;
    for (int leaf = 0; leaf < metadata->num_columns(); ++leaf)
      properties.set_read_dictionary(leaf, has_only_codes(*metadata, leaf));
    parquet_ = take(builder.properties(properties)->Build());
    std::shared_ptr<arrow::Schema> all;
    check(parquet_->GetSchema(&all));
    arrow::FieldVector fields;
    std::vector<std::unique_ptr<parquet::arrow::ColumnReader>> columns;
    for (int position = 0; position < all->num_fields(); ++position) {
      if (!wanted.empty() && !std::ranges::binary_search(wanted, static_cast<Count>(position)))
        continue;
      fields.push_back(all->field(position));
      if (!wanted.empty()) check(parquet_->GetColumn(position, &columns.emplace_back()));
    }
    return std::make_shared<ParquetBatches>(arrow::schema(std::move(fields)), std::move(columns),
                                            metadata);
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
  std::unique_ptr<parquet::arrow::FileReader> parquet_;
  std::unique_ptr<BatchSource> rows_;
};

class ArrowFiles final : public BatchSource {
 public:
  explicit ArrowFiles(std::vector<std::string> paths)
      : paths_(std::move(paths)), first_(paths_.at(0), {}) {
    for (const std::string& path : paths_) {
      const ArrowFile file(path, {});
      if (file.rows().columns() != columns())
        throw DataError(fmt::format("{} has other columns than {}", path, paths_[0]));
      stated_rows_ += file.stated_rows();
    }
  }

  [[nodiscard]] std::string name() const override { return paths_[0]; }
  [[nodiscard]] const std::vector<std::string>& columns() const override {
    return first_.rows().columns();
  }
  [[nodiscard]] std::string where(Count row) const override {
    return open_ ? open_->rows().where(row) : name();
  }
  [[nodiscard]] Count expected_rows() const override { return stated_rows_; }
  [[nodiscard]] std::string list_separator(Count position) const override {
    return first_.rows().list_separator(position);
  }

  [[nodiscard]] ColumnBatch next(std::span<const ColumnRequest> requests) override {
    std::vector<Count> wanted(requests.size());
    std::ranges::transform(requests, wanted.begin(), &ColumnRequest::position);
    std::ranges::sort(wanted);
    wanted.erase(std::unique(wanted.begin(), wanted.end()), wanted.end());
    std::vector among_wanted(requests.begin(), requests.end());
    for (ColumnRequest& request : among_wanted)
      request.position = std::ranges::lower_bound(wanted, request.position) - wanted.begin();
    for (;; open_next(wanted)) {
      ColumnBatch batch = open_ ? open_->rows().next(among_wanted) : ColumnBatch{};
      if (batch.rows > 0 || opened_ == paths_.size()) return batch;
    }
  }

 private:
  void open_next(const std::vector<Count>& wanted) {
    open_ = std::make_unique<ArrowFile>(paths_[opened_++], wanted);
    for (Count k = 0; k < wanted.size(); ++k) {
      if (open_->rows().list_separator(k) != list_separator(wanted[k]))
        throw DataError(fmt::format("the column {} holds lists in only one of {} and {}",
                                    in_quotes(columns()[wanted[k]]), name(), open_->rows().name()));
    }
  }

  std::vector<std::string> paths_;
  ArrowFile first_;
  std::unique_ptr<ArrowFile> open_;
  Count opened_ = 0;
  Count stated_rows_ = 0;
};

}  // namespace

bool is_arrow_file(const std::string& path) {
  std::error_code error;
  // To look into a pipe would use up its start.
  if (!std::filesystem::is_regular_file(path, error)) return false;
  const std::string start = start_of(path);
  return start.starts_with(kParquetStart) || start == std::string_view("ARROW1\0\0", 8);
}

std::unique_ptr<BatchSource> open_arrow_files(std::vector<std::string> paths) {
  return std::make_unique<ArrowFiles>(std::move(paths));
}

}  // namespace cubesvd
