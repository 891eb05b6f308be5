#include "io/tables/folder_source.hpp"

#include "cubesvd/data/text.hpp"
#include "cubesvd/io/read.hpp"

namespace cubesvd {

FolderSource::FolderSource(std::filesystem::path folder, std::vector<std::filesystem::path> files,
                           std::string encoding, const Context& context)
    : folder_(std::move(folder)),
      files_(std::move(files)),
      encoding_(std::move(encoding)),
      context_(context) {}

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
