#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "cubesvd/base/context.hpp"
#include "cubesvd/io/batch_source.hpp"

namespace cubesvd {

/// A folder of documents as a table, with a row for each document. The column "term" holds its
/// text, and the column "document" its path relative to the folder.
class FolderSource final : public BatchSource {
 public:
  FolderSource(std::filesystem::path folder, std::vector<std::filesystem::path> files,
               std::string encoding, const Context& context);

  [[nodiscard]] std::string name() const override { return folder_; }
  [[nodiscard]] const std::vector<std::string>& columns() const override { return columns_; }
  [[nodiscard]] ColumnBatch next(std::span<const ColumnRequest> requests) override;
  [[nodiscard]] std::string where(Count /*row*/) const override { return files_[next_ - 1]; }

 private:
  std::filesystem::path folder_;
  std::vector<std::filesystem::path> files_;
  std::string encoding_;
  const Context& context_;
  std::vector<std::string> columns_{"term", "document"};
  Count next_ = 0;
  std::string text_;
  std::string document_;
  std::array<std::string_view, 2> record_;
};

}  // namespace cubesvd
