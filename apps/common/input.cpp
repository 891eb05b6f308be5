#include "common/input.hpp"

#include <algorithm>
#include <list>

#include "common/output.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/io/read.hpp"
#include "cubesvd/parquet/parquet.hpp"
#include "cubesvd/postgres/postgres.hpp"

namespace cubesvd::app {
namespace {

bool is_database(const std::string& path) {
  return path.starts_with("postgresql://") || path.starts_with("postgres://");
}

}  // namespace

OpenInput::OpenInput(const Call& call, const std::vector<std::string>& paths) : paths_(paths) {
  if (std::ranges::none_of(paths, is_database)) {
    // The query may be meant for another of the call's inputs.
    const bool has_database = std::ranges::any_of(call.operands(), is_database) ||
                              is_database(call.text("test").value_or("")) ||
                              is_database(call.text("validation").value_or(""));
    if (call.has("query") && !has_database)
      throw InvalidArgument("--query needs a postgresql:// URL as the input");
    return;
  }
  if (paths.size() > 1) throw InvalidArgument("a database must be the only input");
#ifdef CUBESVD_HAS_POSTGRES
  // Signals are deferred from the first progress report on, so that a running query can be
  // cancelled on the server before the program ends.
  Context context = call.context();
  context.on_progress = [this, report = context.on_progress](const Progress& progress) {
    if (!signals_) signals_.emplace();
    report(progress);
  };
  source_ = open_postgres(paths[0], call.required("query"), context);
#else
  throw InvalidArgument("this build has no PostgreSQL; install libpq's headers and build again");
#endif
}

Input OpenInput::get() const {
  if (source_) return *source_;
#ifdef CUBESVD_HAS_PARQUET
  return {paths_, decode_arrow_file};
#else
  return paths_;
#endif
}

Outcome run_on_input(std::string_view name, const Call& call) {
  const OpenInput input(call, call.operands());
  Operands operands{.input = input.get()};
  // `operands` refers to these inputs, and a list never moves its elements.
  std::list<OpenInput> tables;
  for (const auto& [option, path] :
       {std::pair("test", call.text("test")), std::pair("validation", validation_file(call))}) {
    if (!path) continue;
    const OpenInput& table = tables.emplace_back(call, std::vector{*path});
    operands.tables.emplace(option, table.get());
  }
  return run_in_library(name, call, std::move(operands));
}

}  // namespace cubesvd::app
