#include "common/output.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "common/terminal.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/store/model_file.hpp"

namespace cubesvd::app {

void check_output(const Call& call, const std::string& path) {
  if (path == "-") return;
  for (const std::string& input : call.operands()) {
    if (std::error_code error;
        std::filesystem::equivalent(input == "-" ? "/dev/stdin" : input, path, error)) {
      throw InvalidArgument(
          fmt::format("{} is the input, and would be lost; choose another output", path));
    }
  }
  require_writable(path);
}

void write_output(const std::string& path, const std::function<void(const Sink&)>& produce) {
  if (path == "-") return produce(print);
  const DeferredSignals signals;
  write_file(path, [&](const Sink& sink) {
    produce([&](std::string_view bytes) {
      DeferredSignals::throw_if_pending();
      sink(bytes);
    });
  });
}

void check_model_output(const Call& call) {
  const auto path = call.text("output");
  if (!path) return;
  if (*path == "-") throw InvalidArgument("a model needs a file, and cannot go to standard output");
  check_output(call, *path);
  // `-o data.csv`, by a slip, must not cost the user their data.
  if (std::error_code error;
      std::filesystem::file_size(*path, error) > 0 && !error && !is_model_file(*path)) {
    throw InvalidArgument(
        fmt::format("{} exists and is not a model; remove it, or choose another output", *path));
  }
}

void write_model_output(const Call& call, const Model& model) {
  const auto path = call.text("output");
  if (!path) return;
  const DeferredSignals signals;
  save_model(model, *path, call.context());
}

}  // namespace cubesvd::app
