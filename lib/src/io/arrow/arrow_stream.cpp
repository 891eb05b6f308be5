#include "cubesvd/io/arrow_stream.hpp"

#include <fmt/format.h>

#include <utility>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "io/arrow/arrow_column.hpp"
#include "io/columns/list_cell.hpp"

namespace cubesvd {
namespace {

// Owns one of Arrow's C structs, and calls its release callback.
template <class T>
struct ArrowOwner {
  ArrowOwner() = default;
  ArrowOwner(const ArrowOwner&) = delete;
  ArrowOwner& operator=(const ArrowOwner&) = delete;
  ~ArrowOwner() { reset(); }

  void reset() {
    if (value.release != nullptr) value.release(&value);
    value = {};
  }

  T value{};
};

class ArrowStreamSource final : public BatchSource {
 public:
  ArrowStreamSource(ArrowArrayStream& stream, std::string name) : name_(std::move(name)) {
    if (stream.release == nullptr) throw InvalidArgument("the Arrow stream has been read already");
    stream_.value = std::exchange(stream, {});
    check(stream_.value.get_schema(&stream_.value, &schema_.value));
    if (schema_.value.format != std::string_view("+s"))
      throw DataError(name_ + " is one column, and not a table");
    for (const ArrowSchema* column : std::span(schema_.value.children, schema_.value.n_children))
      columns_.push_back(normalize_label(column->name != nullptr ? column->name : ""));
  }

  [[nodiscard]] std::string name() const override { return name_; }
  [[nodiscard]] const std::vector<std::string>& columns() const override { return columns_; }
  [[nodiscard]] std::string where(Count row) const override {
    return fmt::format("row {} of {}", rows_before_ + row + 1, name_);
  }
  [[nodiscard]] std::string list_separator(Count position) const override {
    return std::string(is_arrow_list(*schema_.value.children[position]) ? kJsonList : "");
  }
  [[nodiscard]] LabelType type(Count position) const override {
    return label_type_of(*schema_.value.children[position]);
  }

  [[nodiscard]] ColumnBatch next(std::span<const ColumnRequest> requests) override {
    // Each batch looks up the texts of its dictionaries again, so large batches are faster.
    constexpr Count kMostRows = Count{1} << 20U;
    rows_before_ += last_rows_;
    first_ += last_rows_;
    last_rows_ = 0;
    while (first_ == static_cast<Count>(array_.value.length)) {
      array_.reset();
      first_ = 0;
      check(stream_.value.get_next(&stream_.value, &array_.value));
      if (array_.value.release == nullptr) {
        array_.value = {};
        return {};
      }
    }
    last_rows_ = std::min(array_.value.length - first_, kMostRows);
    ColumnBatch batch{last_rows_};
    readers_.resize(requests.size());
    for (Count k = 0; k < requests.size(); ++k) {
      const auto& [position, use] = requests[k];
      batch.columns.push_back(readers_[k].read(*schema_.value.children[position],
                                               *array_.value.children[position],
                                               array_.value.offset + first_, batch.rows, use));
    }
    return batch;
  }

 private:
  void check(int status) {
    if (status == 0) return;
    const char* cause = stream_.value.get_last_error(&stream_.value);
    throw IoError(fmt::format("cannot read {}: {}", name_,
                              printable(cause != nullptr ? cause : "its stream failed")));
  }

  std::string name_;
  ArrowOwner<ArrowArrayStream> stream_;
  ArrowOwner<ArrowSchema> schema_;
  ArrowOwner<ArrowArray> array_;
  std::vector<std::string> columns_;
  std::vector<ArrowColumn> readers_;
  /// Where the last batch starts in `array_`, and its number of rows.
  Count first_ = 0;
  Count last_rows_ = 0;
  /// The rows of the stream before the last batch.
  Count rows_before_ = 0;
};

}  // namespace

std::unique_ptr<BatchSource> open_arrow_stream(ArrowArrayStream& stream, std::string name) {
  return std::make_unique<ArrowStreamSource>(stream, std::move(name));
}

}  // namespace cubesvd
