#include "io/arrow/arrow_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "cubesvd/base/error.hpp"

namespace cubesvd {
namespace {

class ArrowFileSource final : public BatchSource {
 public:
  ArrowFileSource(std::string path, ArrowFormat format, ArrowDecoder decode)
      : path_(std::move(path)),
        format_(format),
        decode_(std::move(decode)),
        header_(decode_(path_, format_, {})) {}

  [[nodiscard]] std::string name() const override { return path_; }
  [[nodiscard]] const std::vector<std::string>& columns() const override {
    return header_.rows->columns();
  }
  [[nodiscard]] std::string where(Count row) const override {
    return rows_ ? rows_->where(row) : path_;
  }
  [[nodiscard]] Count expected_rows() const override { return header_.stated_rows.value_or(0); }
  [[nodiscard]] std::string list_separator(Count position) const override {
    return header_.rows->list_separator(position);
  }
  [[nodiscard]] LabelType type(Count position) const override {
    return header_.rows->type(position);
  }

  [[nodiscard]] ColumnBatch next(std::span<const ColumnRequest> requests) override {
    if (!rows_) open(requests);
    ColumnBatch batch = rows_->next(own_requests_);
    rows_read_ += batch.rows;
    if (batch.rows == 0 && header_.stated_rows.value_or(rows_read_) != rows_read_)
      throw DataError(fmt::format("{} is damaged: it has {} rows, and its footer says {}", path_,
                                  rows_read_, expected_rows()));
    return batch;
  }

 private:
  void open(std::span<const ColumnRequest> requests) {
    std::vector<Count> wanted(requests.size());
    std::ranges::transform(requests, wanted.begin(), &ColumnRequest::position);
    std::ranges::sort(wanted);
    wanted.erase(std::unique(wanted.begin(), wanted.end()), wanted.end());
    own_requests_.assign(requests.begin(), requests.end());
    for (ColumnRequest& request : own_requests_)
      request.position = std::ranges::lower_bound(wanted, request.position) - wanted.begin();
    rows_ = decode_(path_, format_, wanted).rows;
    if (rows_->columns().size() != wanted.size())
      throw DataError(path_ + ": its columns cannot be told apart; give each its own name");
  }

  std::string path_;
  ArrowFormat format_;
  ArrowDecoder decode_;
  /// The file opened for the names and types of all its columns. No rows are read from it.
  DecodedFile header_;
  std::unique_ptr<BatchSource> rows_;
  /// The requests, with positions among the columns of `rows_`.
  std::vector<ColumnRequest> own_requests_;
  Count rows_read_ = 0;
};

}  // namespace

std::optional<ArrowFormat> arrow_format_of(const std::string& path) {
  std::error_code error;
  // Peeking into a pipe would consume its first bytes.
  if (!std::filesystem::is_regular_file(path, error)) return std::nullopt;
  std::string start(8, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  if (start.starts_with("PAR1\x15")) return ArrowFormat::parquet;
  if (start == std::string_view("ARROW1\0\0", 8)) return ArrowFormat::feather;
  return std::nullopt;
}

std::unique_ptr<BatchSource> open_arrow_file(std::string path, ArrowFormat format,
                                             ArrowDecoder decode) {
  return std::make_unique<ArrowFileSource>(std::move(path), format, std::move(decode));
}

}  // namespace cubesvd
