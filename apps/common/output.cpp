#include "common/output.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "common/terminal.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/commands/options.hpp"
#include "cubesvd/store/model_file.hpp"

namespace cubesvd::app {

namespace {

using Producer = std::function<void(const Sink&)>;

// Wraps a producer so that a pending signal stops it at its next write.
Producer interruptible(const Producer& produce) {
  return [&produce](const Sink& sink) {
    produce([&](std::string_view bytes) {
      DeferredSignals::throw_if_pending();
      sink(bytes);
    });
  };
}

// The files that the call reads, without its first `replaceable` operands.
Sources sources_of(const Call& call, Count replaceable = 0) {
  Sources sources = sources_at(std::span(call.operands()).subspan(replaceable));
  sources.add(option_sources(call));
  return sources;
}

}  // namespace

void check_output(const Call& call, const std::string& path, Count replaceable) {
  if (path == "-") return;
  require_not_a_source(path, sources_of(call, replaceable));
  // The check creates a temporary folder, which a signal must not leave behind.
  const DeferredSignals signals;
  require_writable(path);
}

void check_output_options(const Call& call, const std::vector<std::string_view>& options) {
  std::vector<std::string> paths;
  for (const std::string_view option : options)
    std::ranges::copy(call.texts(option), std::back_inserter(paths));
  require_distinct_files(paths);
  for (const std::string& path : paths) check_output(call, path);
}

void write_outputs(const Call& call, const Outputs& outputs) {
  Outputs files;
  std::vector<std::string> paths;
  for (const auto& [path, produce] : outputs) {
    if (path == "-") continue;
    files.push_back({path, produce ? interruptible(produce) : nullptr});
    if (produce) paths.push_back(path);
  }
  if (!files.empty()) {
    const DeferredSignals signals;
    write_files(files, sources_of(call));
  }
  for (const auto& [path, produce] : outputs) {
    if (path == "-") produce(print);
  }
  if (!paths.empty() && !call.has("json"))
    call.notify(fmt::format("wrote {}", fmt::join(paths, ", ")));
}

Outcome run_in_library(std::string_view name, const Call& call, Operands operands) {
  operands.notify = [&](std::span<const std::string> notices) { call.notify(notices); };
  return run_command(name, call, operands, call.context());
}

void deliver(const Call& call, const Outcome& outcome) {
  Outputs outputs = outcome.outputs;
  if (const auto page = call.text("html")) outputs.push_back({*page, outcome.page});
  write_outputs(call, outputs);
  const Outcome::Writer& report = call.has("json") ? outcome.json : outcome.text;
  const bool is_stdout_taken = std::ranges::count(outputs, "-", &Output::path) > 0;
  if (report && !is_stdout_taken) report(print);
}

void check_model_output(const Call& call, Count replaceable) {
  const auto path = call.text("output");
  if (!path) return;
  if (*path == "-") throw InvalidArgument("a model needs a file, and cannot go to standard output");
  check_output(call, *path, replaceable);
  require_replaceable_by_model(*path);
}

void write_model_output(const Call& call, const Model& model) {
  const auto path = call.text("output");
  if (!path) return;
  const DeferredSignals signals;
  save_model(model, *path, call.context());
}

}  // namespace cubesvd::app
