#pragma once

#include "cubesvd/base/error.hpp"
#include "cubesvd/commands/options.hpp"
#include "cubesvd/commands/run.hpp"
#include "cubesvd/io/read.hpp"
#include "cubesvd/reports/reports.hpp"

namespace cubesvd {

/// One call of a command.
struct Job {
  // `model` and `input` refuse any option that has not been read yet, so read all options first.
  [[nodiscard]] const Model& model() const {
    call.finish();
    if (operands.model == nullptr) throw InvalidArgument("this command needs a model");
    return *operands.model;
  }
  [[nodiscard]] const Input& input() const {
    call.finish();
    if (!operands.input) throw InvalidArgument("this command needs an input");
    return *operands.input;
  }
  [[nodiscard]] InputOptions reading() const {
    InputOptions options = input_options(call);
    options.names.insert(options.names.end(), operands.names.begin(), operands.names.end());
    return options;
  }
  /// The rows of an option that takes a table. The front end may have opened them already.
  [[nodiscard]] std::optional<Input> table(std::string_view option,
                                           const std::optional<std::string>& path) const {
    if (const auto open = operands.tables.find(option); open != operands.tables.end())
      return open->second;
    if (path) return Input(*path);
    return std::nullopt;
  }
  [[nodiscard]] Dataset data(const DecomposeOptions& method = {}) const {
    const InputOptions options = suited_to(method, reading());
    return take(read_dataset(input(), options, context));
  }

  /// Passes on a result's notices, and returns its value.
  template <class T>
  [[nodiscard]] T take(Result<T> result) const {
    operands.notify(result.report.notices);
    return std::move(result.value);
  }

  const Arguments& call;
  const Operands& operands;
  const Context& context;
};

/// The forms in which a result can be written.
template <class T>
Outcome outcome_of(std::shared_ptr<const T> result) {
  Outcome outcome{[result](const Sink& sink) { write_json(sink, *result); },
                  [result](const Sink& sink) { write_text(sink, *result); }};
  if constexpr (requires { write_page(Sink{}, *result); })
    outcome.page = [result](const Sink& sink) { write_page(sink, *result); };
  return outcome;
}

template <class T>
Outcome outcome_of(T result) {
  return outcome_of(std::make_shared<const T>(std::move(result)));
}

// The commands that work on data.
Outcome run_info(const Job& job);
Outcome run_decompose(const Job& job);
Outcome run_train(const Job& job);
Outcome run_fold_in(const Job& job);
Outcome run_forget(const Job& job);
Outcome run_track(const Job& job);
Outcome run_outliers(const Job& job);
Outcome run_cluster(const Job& job);
Outcome run_evaluate(const Job& job);
Outcome run_convert(const Job& job);
Outcome run_generate(const Job& job);

// The commands that ask a model.
Outcome run_show(const Job& job);
Outcome run_labels(const Job& job);
Outcome run_similar(const Job& job);
Outcome run_query(const Job& job);
Outcome run_recommend(const Job& job);
Outcome run_reconstruct(const Job& job);
Outcome run_export(const Job& job);

}  // namespace cubesvd
