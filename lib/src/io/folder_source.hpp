#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "cubesvd/base/context.hpp"
#include "cubesvd/io/record_source.hpp"

namespace cubesvd {

/// A record for each file in or below a folder: its text, under "term", and its path from there,
/// under "document". Hidden files and folders are left out.
class FolderSource final : public RecordSource {
 public:
  /// @throws IoError
  FolderSource(std::filesystem::path folder, std::string encoding, const Context& context);

  [[nodiscard]] std::string name() const override { return folder_; }
  [[nodiscard]] const std::vector<std::string>& columns() const override { return columns_; }
  [[nodiscard]] Record next() override;
  [[nodiscard]] std::string where() const override {
    return next_ == 0 ? name() : files_[next_ - 1].string();
  }

 private:
  std::filesystem::path folder_;
  std::string encoding_;
  const Context& context_;
  std::vector<std::string> columns_{"term", "document"};
  std::vector<std::filesystem::path> files_;
  Count next_ = 0;
  std::string text_;
  std::string document_;
  std::array<std::string_view, 2> record_;
};

}  // namespace cubesvd
