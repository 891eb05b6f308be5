#pragma once

#include "cubesvd/commands/arguments.hpp"
#include "cubesvd/io/input_options.hpp"
#include "cubesvd/io/output_file.hpp"
#include "cubesvd/model/model.hpp"

// Each command by its name, for a front end: it reads the options, runs the task and gives the
// report.
namespace cubesvd {

/// What a command works on. The outcome may borrow the model.
struct Operands {
  const Model* model = nullptr;
  /// The data, or for `recommend` and `reconstruct` a batch of questions.
  std::optional<Input> input;
  std::optional<Input> test;
  /// Takes the notices as they arise.
  std::function<void(std::span<const std::string>)> notify = [](std::span<const std::string>) {};
  /// Tables of display names that are in memory, beside those of the option "names".
  std::vector<NamesFile> names;
};

struct Outcome {
  using Writer = std::function<void(const Sink&)>;

  /// Each is empty if the result has no such form.
  Writer json;
  Writer text;
  Writer page;
  /// The files that the options asked for, which are not yet written.
  Outputs outputs;
  /// Of `decompose`, `train`, `fold-in` and `forget`. Its report's notices have been told.
  std::shared_ptr<const Result<Model>> made;
  /// Of `reconstruct`.
  std::shared_ptr<const DenseTensor> values;
  /// The type of each mode's labels, in JSON, if the result has labels.
  Writer label_types;
  /// All that the command read, for `write_files`.
  Sources sources;
};

/// @param name that of a command, or "labels" for those of a model's mode.
/// @throws InvalidArgument if there is none, or it lacks an operand; and what its task throws.
[[nodiscard]] Outcome run_command(std::string_view name, const Arguments& arguments,
                                  const Operands& operands, const Context& context = {});

}  // namespace cubesvd
