#include <algorithm>
#include <mutex>
#include <utility>

#include "capi/boundary.hpp"
#include "cubesvd/commands/run.hpp"

using namespace cubesvd;
using namespace cubesvd::capi;

// NOLINTBEGIN(readability-identifier-naming): the handles have their C names.
struct cubesvd_call {
  std::string command;
  Arguments::Values options;
  std::vector<NamesFile> names;
  std::map<std::string, cubesvd_input*> tables;
  std::vector<std::string> notices;
  std::stop_source stop;
  /// Guards `stage` and `fraction`, which another thread reads.
  std::unique_ptr<std::mutex> mutex = std::make_unique<std::mutex>();
  std::string stage;
  double fraction = 0;
};

struct cubesvd_result {
  Outcome outcome;
  std::string report;
};
// NOLINTEND(readability-identifier-naming)

namespace {

Outcome run_and_write(cubesvd_call& call, Operands operands) {
  call.notices.clear();
  operands.names = call.names;
  for (const auto& [option, table] : call.tables) operands.tables.emplace(option, table->get());
  operands.notify = [&](std::span<const std::string> notices) {
    std::ranges::copy(notices, std::back_inserter(call.notices));
  };
  const Arguments arguments(call.options, Arguments::Source::program);
  Context context = arguments.limits();
  context.stop = call.stop.get_token();
  context.on_progress = [&](const Progress& progress) {
    const std::scoped_lock lock(*call.mutex);
    call.stage = progress.stage;
    call.fraction = progress.fraction;
  };
  Outcome outcome = run_command(call.command, arguments, operands, context);
  if (std::ranges::count(outcome.outputs, "-", &Output::path) > 0)
    throw InvalidArgument("`output` must name a file");
  write_files(std::exchange(outcome.outputs, {}), outcome.sources);
  return outcome;
}

}  // namespace

cubesvd_status cubesvd_call_new(const char* command, cubesvd_call** call) {
  return make(call, [&] { return cubesvd_call{required(command, "command")}; });
}

cubesvd_status cubesvd_call_set(cubesvd_call* call, const char* option, const char* value) {
  return guarded([&] {
    std::string text = required(value, "value");
    required(call, "call")->options[required(option, "option")].push_back(std::move(text));
  });
}

cubesvd_status cubesvd_call_set_names(cubesvd_call* call, const char* mode, cubesvd_input* table) {
  return guarded([&] {
    required(call, "call")
        ->names.push_back(
            {.mode = required(mode, "mode"),
             .rows = required(required(table, "table")->source.get(), "the table's rows")});
  });
}

cubesvd_status cubesvd_call_set_table(cubesvd_call* call, const char* option,
                                      cubesvd_input* table) {
  return guarded([&] {
    required(call, "call")->tables[required(option, "option")] = required(table, "table");
  });
}

cubesvd_status cubesvd_call_run(cubesvd_call* call, const cubesvd_model* model,
                                cubesvd_input* input, cubesvd_input* test,
                                cubesvd_result** result) {
  return make(result, [&] {
    Operands operands;
    if (model != nullptr) operands.model = &model->value;
    if (input != nullptr) operands.input = input->get();
    if (test != nullptr) operands.tables.emplace("test", test->get());
    return cubesvd_result{run_and_write(*required(call, "call"), std::move(operands))};
  });
}

void cubesvd_call_cancel(cubesvd_call* call) {
  if (call != nullptr) call->stop.request_stop();
}

double cubesvd_call_progress(cubesvd_call* call, char* stage, size_t size) {
  if (call == nullptr) return 0;
  const std::scoped_lock lock(*call->mutex);
  if (stage != nullptr && size > 0) {
    const size_t length = call->stage.copy(stage, size - 1);
    stage[length] = '\0';
  }
  return call->fraction;
}

const char* cubesvd_call_notice(const cubesvd_call* call, size_t number) {
  return call == nullptr ? nullptr : text_at(call->notices, number);
}

void cubesvd_call_free(cubesvd_call* call) { delete call; }

cubesvd_status cubesvd_result_report(cubesvd_result* result, const char* form, const char** text) {
  constexpr std::array<std::string_view, 4> kForms{"json", "text", "page", "label-types"};
  return guarded([&] {
    *required(text, "text") = nullptr;
    const Outcome& outcome = required(result, "result")->outcome;
    const std::array writers{&outcome.json, &outcome.text, &outcome.page, &outcome.label_types};
    const Outcome::Writer& write = *writers[to_choice("form", required(form, "form"), kForms)];
    if (!write) throw InvalidArgument(std::string("this result has no ") + form);
    result->report.clear();
    write([&](std::string_view piece) { result->report += piece; });
    *text = result->report.c_str();
  });
}

cubesvd_status cubesvd_result_save_page(const cubesvd_result* result, const char* path) {
  return guarded([&] {
    const Outcome& outcome = required(result, "result")->outcome;
    if (!outcome.page) throw InvalidArgument("this result has no page");
    write_files({{required(path, "path"), outcome.page}}, outcome.sources);
  });
}

cubesvd_status cubesvd_result_model(const cubesvd_result* result, cubesvd_model** model) {
  return make(model, [&] {
    return *required(required(result, "result")->outcome.made.get(), "the result's model");
  });
}

const double* cubesvd_result_values(const cubesvd_result* result, size_t* count) {
  const auto values = result == nullptr || !result->outcome.values
                          ? std::span<const double>{}
                          : result->outcome.values->values();
  if (count != nullptr) *count = values.size();
  return values.data();
}

void cubesvd_result_free(cubesvd_result* result) { delete result; }
