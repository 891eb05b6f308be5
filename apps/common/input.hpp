#pragma once

#include "common/command.hpp"
#include "common/terminal.hpp"
#include "cubesvd/commands/options.hpp"
#include "cubesvd/commands/run.hpp"
#include "cubesvd/io/read.hpp"
#include "cubesvd/model/model.hpp"

namespace cubesvd::app {

/// An input: files, folders, or the rows of `--query` from a database. The database connection
/// stays open for the lifetime of this object.
class OpenInput {
 public:
  OpenInput(const Call& call, const std::vector<std::string>& paths);

  [[nodiscard]] Input get() const;

 private:
  std::vector<std::string> paths_;
  std::optional<DeferredSignals> signals_;
  std::unique_ptr<BatchSource> source_;
};

/// Runs a command of the library on the input that the operands name.
[[nodiscard]] Outcome run_on_input(std::string_view name, const Call& call);

}  // namespace cubesvd::app
