#include "io/tables/folder_source.hpp"

#include <algorithm>

#include "cubesvd/data/text.hpp"
#include "cubesvd/io/read.hpp"
#include "io/files/system_error.hpp"

namespace cubesvd {

FolderSource::FolderSource(std::filesystem::path folder, std::string encoding,
                           const Context& context)
    : folder_(std::move(folder)), encoding_(std::move(encoding)), context_(context) {
  try {
    for (std::filesystem::recursive_directory_iterator entry(folder_), end; entry != end; ++entry) {
      if (entry->path().filename().string().starts_with('.')) {
        entry.disable_recursion_pending();
      } else if (entry->is_regular_file()) {
        files_.push_back(entry->path());
      }
    }
  } catch (const std::filesystem::filesystem_error& error) {
    throw_io_error("read", error.path1().empty() ? name() : error.path1().string(),
                   error.code().value());
  }
  if (files_.empty()) throw DataError(name() + ": the folder has no files");
  std::ranges::sort(files_);
}

ColumnBatch FolderSource::next(std::span<const ColumnRequest> requests) {
  if (next_ == files_.size()) return {};
  const std::filesystem::path& file = files_[next_++];
  text_ = read_text(file, encoding_, context_);
  document_ = printable(file.lexically_relative(folder_).string());
  record_ = {trim(text_), trim(document_)};
  ColumnBatch batch{1};
  for (const ColumnRequest& request : requests)
    batch.columns.emplace_back(TextColumn{{&record_.at(request.position), 1}});
  return batch;
}

}  // namespace cubesvd
