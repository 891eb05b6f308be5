#include "common/output.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "common/terminal.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/io/convert.hpp"
#include "cubesvd/store/model_file.hpp"

namespace cubesvd::app {

void check_output(const Call& call, const std::string& path, Count replaceable) {
  if (path == "-") return;
  std::vector<std::string> inputs(
      call.operands().begin() + static_cast<std::ptrdiff_t>(replaceable), call.operands().end());
  for (const char* option : {"test", "batch", "fold-in", "stop-words"})
    std::ranges::copy(call.texts(option), std::back_inserter(inputs));
  for (const std::string& names : call.texts("names"))
    inputs.push_back(names.substr(names.find('=') + 1));
  for (const std::string& input : inputs) {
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

std::vector<std::string> write_data(const Call& call, const Dataset& data, const std::string& path,
                                    Format format) {
  write_output(path, [&](const Sink& sink) { write_dataset(sink, data, format, call.context()); });
  std::vector<std::string> files{path};
  for (Mode mode = 0; mode < data.modes().size(); ++mode) {
    const Vocabulary& labels = data.modes()[mode];
    if (keeps_labels(labels, format)) continue;
    if (path == "-") {
      call.notify(fmt::format("the labels of {} are numbered from 1; -o FILE keeps them too",
                              labels.name()));
      continue;
    }
    check_output(call, files.emplace_back(fmt::format("{}.mode{}.csv", path, mode + 1)));
    write_output(files.back(), [&](const Sink& sink) { write_label_positions(sink, labels); });
  }
  return files;
}

void check_model_output(const Call& call, Count replaceable) {
  const auto path = call.text("output");
  if (!path) return;
  if (*path == "-") throw InvalidArgument("a model needs a file, and cannot go to standard output");
  check_output(call, *path, replaceable);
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
