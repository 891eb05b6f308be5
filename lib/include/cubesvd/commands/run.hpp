#pragma once

#include "cubesvd/commands/arguments.hpp"
#include "cubesvd/io/input_options.hpp"
#include "cubesvd/io/output_file.hpp"
#include "cubesvd/model/queries.hpp"

// The way into the library for a front end. A command reads its options, runs its task, and returns
// the result in each form that it can be written in.
namespace cubesvd {

/// What a command works on. The outcome may borrow the model.
struct Operands {
  const Model* model = nullptr;
  /// The data, or for `recommend` and `reconstruct` a batch of questions.
  std::optional<Input> input;
  /// The rows of options that take a table, such as "test" and "validation", by the option's id.
  std::map<std::string, Input, std::less<>> tables;
  /// Takes the notices as they arise.
  std::function<void(std::span<const std::string>)> notify = [](std::span<const std::string>) {};
  /// Tables of display names that are in memory, beside those of the option "names".
  std::vector<NamesFile> names;
  /// If set, receives each answer of a batch as it is ready, and the outcome has no report.
  std::function<void(const Question&, const Answer&)> on_answer;
};

struct Outcome {
  using Writer = std::function<void(const Sink&)>;

  /// Each is empty if the result has no such form.
  Writer json;
  Writer text;
  Writer page;
  /// The files that the options asked for, which are not yet written.
  Outputs outputs;
  /// The model that `decompose`, `train`, `fold-in` or `forget` made. Its notices have already gone
  /// to `notify`.
  std::shared_ptr<const Result<Model>> made;
  /// The values that `reconstruct` computed.
  std::shared_ptr<const DenseTensor> values;
  /// The type of each mode's labels, in JSON, if the result has labels.
  Writer label_types;
  /// The files that the command read. `write_files` refuses to replace them.
  Sources sources;
};

/// @param name a command's name, or "labels" to list the labels of one mode of a model.
/// @throws InvalidArgument if there is no such command or an operand is missing, and whatever the
/// task throws.
[[nodiscard]] Outcome run_command(std::string_view name, const Arguments& arguments,
                                  const Operands& operands, const Context& context = {});

}  // namespace cubesvd
