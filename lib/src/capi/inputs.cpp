#include <fmt/format.h>

#include <algorithm>

#include "base/parallel.hpp"
#include "capi/boundary.hpp"
#include "cubesvd/commands/arguments.hpp"
#include "cubesvd/data/text.hpp"
#include "cubesvd/io/arrow_stream.hpp"
#include "io/arrow/abi.hpp"
#include "io/columns/list_cell.hpp"

using namespace cubesvd;
using namespace cubesvd::capi;

namespace {

// A table whose columns the caller holds in memory, and hands over through a callback on first use.
class FetchedColumns final : public BatchSource {
 public:
  FetchedColumns(std::vector<std::string> names, std::vector<int> is_list, Count rows,
                 cubesvd_fetch fetch, void* user_data)
      : names_(std::move(names)),
        is_list_(std::move(is_list)),
        types_(names_.size()),
        rows_(rows),
        fetch_(fetch),
        user_data_(user_data) {}

  [[nodiscard]] std::string name() const override { return "the table"; }
  [[nodiscard]] const std::vector<std::string>& columns() const override { return names_; }
  [[nodiscard]] std::string where(Count row) const override {
    return fmt::format("row {} of the table", first_ + row + 1);
  }
  [[nodiscard]] Count expected_rows() const override { return rows_; }
  [[nodiscard]] std::string list_separator(Count position) const override {
    return std::string(is_list_[position] != 0 ? kJsonList : "");
  }
  [[nodiscard]] LabelType type(Count position) const override { return types_[position]; }

  [[nodiscard]] ColumnBatch next(std::span<const ColumnRequest> requests) override {
    for (Count k = fetched_.size(); k < requests.size(); ++k) fetch_column(requests[k]);
    // The reader looks up every text of a dictionary anew in each batch, so coded columns come in
    // larger batches.
    const bool has_codes =
        std::ranges::any_of(fetched_, [](const auto& own) { return own.first.codes != nullptr; });
    constexpr Count kCodedBatchRows = Count{1} << 20U;
    constexpr Count kPlainBatchRows = Count{1} << 17U;
    const Count most_rows = has_codes ? kCodedBatchRows : kPlainBatchRows;
    first_ += last_rows_;
    last_rows_ = std::min(rows_ - first_, most_rows);
    ColumnBatch batch{last_rows_};
    for (auto& [column, dictionary] : fetched_) {
      if (column.codes == nullptr && column.texts != nullptr) {
        // A column without codes has no dictionary, so that buffer holds the batch's texts.
        dictionary = texts_of(column, first_, batch.rows);
        batch.columns.emplace_back(TextColumn{dictionary});
        continue;
      }
      if (column.codes != nullptr) {
        batch.columns.emplace_back(CategoryColumn{dictionary, {column.codes + first_, batch.rows}});
        continue;
      }
      const auto numbers = array(column.numbers, rows_, "a column").subspan(first_, batch.rows);
      batch.columns.push_back(column.is_time != 0
                                  ? Column(TimeColumn{numbers, column.has_zone != 0})
                                  : NumberColumn{numbers});
    }
    return batch;
  }

 private:
  void fetch_column(ColumnRequest request) {
    auto& [column, dictionary] = fetched_.emplace_back();
    if (fetch_(user_data_, request.position, static_cast<cubesvd_column_use>(request.use),
               &column) != 0)
      throw DataError(
          fmt::format("the column {} could not be fetched", in_quotes(names_[request.position])));
    if (column.codes != nullptr) dictionary = texts_of(column, 0, column.text_count);
    if (column.type == nullptr) return;
    types_[request.position] = {
        static_cast<LabelType::Kind>(to_choice("type", column.type, kLabelKindNames)),
        column.type_detail != nullptr ? column.type_detail : "", column.is_ordered != 0};
  }

  static Buffer<std::string_view> texts_of(const cubesvd_column& column, Count first, Count count) {
    if (first + count > column.text_count)
      throw InvalidArgument("a column without codes needs a text for each row");
    if (count == 0) return {};
    Buffer<std::string_view> views(count);
    const char* const texts = required(column.texts, "texts");
    const int64_t* const offsets = required(column.offsets, "offsets") + first;
    parallel_for(count, [&views, texts, offsets](Count i) {
      views[i] = {texts + offsets[i], static_cast<Count>(offsets[i + 1] - offsets[i])};
    });
    return views;
  }

  std::vector<std::string> names_;
  std::vector<int> is_list_;
  /// Each is unknown until its column has been fetched.
  std::vector<LabelType> types_;
  Count rows_;
  cubesvd_fetch fetch_;
  void* user_data_;
  /// Each fetched column, with views of its texts.
  std::vector<std::pair<cubesvd_column, Buffer<std::string_view>>> fetched_;
  /// The first row and the row count of the latest batch.
  Count first_ = 0;
  Count last_rows_ = 0;
};

std::vector<std::string> texts_of(const char* const* texts, Count count, const char* name) {
  std::vector<std::string> copies;
  for (const char* text : array(texts, count, name)) copies.emplace_back(required(text, name));
  return copies;
}

}  // namespace

cubesvd_status cubesvd_input_from_paths(size_t count, const char* const* paths,
                                        cubesvd_input** input) {
  return make(input, [&] { return cubesvd_input{texts_of(paths, count, "paths")}; });
}

cubesvd_status cubesvd_input_set_arrow_decoder(cubesvd_input* input, cubesvd_arrow_decoder decoder,
                                               void* user_data) {
  return guarded([&] {
    required(input, "input")->decode_arrow = [open = required(decoder, "decoder"), user_data](
                                                 const std::string& path, ArrowFormat format,
                                                 const std::vector<Count>& columns) {
      ArrowArrayStream stream{};
      std::int64_t stated_rows = -1;
      if (const char* cause = open(user_data, path.c_str(), format == ArrowFormat::parquet ? 1 : 0,
                                   columns.size(), columns.data(), &stream, &stated_rows))
        throw IoError(fmt::format("cannot read {}: {}", path, printable(cause)));
      return DecodedFile{open_arrow_stream(stream, path),
                         stated_rows < 0 ? std::nullopt : std::optional<Count>(stated_rows)};
    };
  });
}

cubesvd_status cubesvd_input_from_arrow(ArrowArrayStream* stream, cubesvd_input** input) {
  return make(input, [&] {
    return cubesvd_input{.source = open_arrow_stream(*required(stream, "stream"))};
  });
}

cubesvd_status cubesvd_input_from_columns(size_t count, const char* const* names,
                                          const int* is_list, size_t rows, cubesvd_fetch fetch,
                                          void* user_data, cubesvd_input** input) {
  return make(input, [&] {
    std::vector<std::string> columns = texts_of(names, count, "names");
    std::ranges::transform(columns, columns.begin(), normalize_label);
    return cubesvd_input{
        .source = std::make_unique<FetchedColumns>(
            std::move(columns),
            is_list == nullptr ? std::vector(count, 0) : std::vector(is_list, is_list + count),
            rows, required(fetch, "fetch"), user_data)};
  });
}

cubesvd_status cubesvd_input_from_array(size_t order, const uint32_t* shape, const double* values,
                                        cubesvd_input** input) {
  return make(input, [&] { return cubesvd_input{.tensor = dense_dataset(order, shape, values)}; });
}

cubesvd_status cubesvd_input_from_indices(size_t order, const uint32_t* shape, size_t count,
                                          const uint32_t* indices, const double* values,
                                          cubesvd_input** input) {
  return make(input, [&] {
    return cubesvd_input{.coordinates = coordinates_of(order, shape, count, indices, values)};
  });
}

cubesvd_status cubesvd_input_from_data(const cubesvd_data* data, cubesvd_input** input) {
  return make(input, [&] { return cubesvd_input{.tensor = required(data, "data")->value}; });
}

void cubesvd_input_free(cubesvd_input* input) { delete input; }
