#include "commands/job.hpp"
#include "cubesvd/model/forget.hpp"
#include "cubesvd/tasks/convert.hpp"

namespace cubesvd {
namespace {

Outcome outcome_of_made(const Job& job, Result<Model> result) {
  job.operands.notify(result.report.notices);
  const auto made = std::make_shared<const Result<Model>>(std::move(result));
  Outcome outcome = outcome_of(made);
  outcome.made = made;
  return outcome;
}

Outcome with_label_types(Outcome outcome, const Dataset& data) {
  outcome.label_types =
      [json = json_of_label_types(data.modes(), data.schema())](const Sink& sink) { sink(json); };
  return outcome;
}

// Reads the options that every kind of evaluation has.
template <class Options>
Options with_splits_and_methods(const Arguments& call, Options options) {
  for (const std::string& name : call.list("split"))
    options.splits.push_back(static_cast<SplitKind>(to_choice("split", name, kSplitNames)));
  options.cut = call.text("cut");
  if (call.has("method")) options.methods = call.list("method");
  return options;
}

std::shared_ptr<const Dataset> read_validation_rows(const Job& job, const InputOptions& reading) {
  const std::optional<Input> rows = job.table("validation", validation_file(job.call));
  if (!rows) return nullptr;
  return std::make_shared<const Dataset>(job.take(read_held_out(*rows, reading, job.context)));
}

Outcome run_evaluate_completion(const Job& job) {
  const Arguments& call = job.call;
  for (const char* option : {"without", "validation", "predict", "together", "count"})
    call.require_apart("missing", option);
  if (job.operands.tables.contains("validation"))
    throw InvalidArgument("give `missing` or `validation`, not both");
  const RecommenderOptions training = recommender_options(call);
  const CompletionOptions options = with_splits_and_methods(
      call, CompletionOptions{.decomposition = {.ranks = training.ranks,
                                                .seed = training.seed,
                                                .ridge = call.number("ridge")}});
  const InputOptions reading = job.reading();
  const std::optional<Input> test = job.table("test", call.text("test"));
  return outcome_of(
      job.take(evaluate_completion(job.input(), test, reading, options, job.context)));
}

}  // namespace

Outcome run_info(const Job& job) {
  if (job.operands.model == nullptr) return outcome_of(job.data());
  const Model& model = job.model();
  return {.json = [&model](const Sink& sink) { write_json(sink, model); },
          .text = [&model](const Sink& sink) { write_text(sink, model); }};
}

Outcome run_decompose(const Job& job) {
  const DecomposeOptions options = decompose_options(job.call);
  return outcome_of_made(job, decompose(job.data(options), options, job.context));
}

Outcome run_train(const Job& job) {
  RecommenderOptions options = recommender_options(job.call);
  options.method = job.call.text("method").value_or(options.method);
  require_valid(options);
  const InputOptions reading = suited_to(options, job.reading());
  const Dataset data = job.take(read_dataset(job.input(), reading, job.context));
  options.validation_rows = read_validation_rows(job, reading);
  return outcome_of_made(job, train(data, options, job.context));
}

Outcome run_fold_in(const Job& job) {
  const InputOptions reading = job.reading();
  return outcome_of_made(job, fold_in(job.model(), job.input(), reading, job.context));
}

Outcome run_forget(const Job& job) {
  const std::string mode = job.call.required("mode");
  const std::vector<std::string> labels = job.call.texts("label");
  constexpr std::array<std::string_view, 2> kLabelKinds{"id", "name"};
  ForgetOptions options{.keeps_orphans = job.call.has("keep-orphans")};
  if (const auto is_name = job.call.choice<bool>("by", kLabelKinds))
    options.kind = *is_name ? LabelKind::name : LabelKind::id;
  return outcome_of_made(job, forget(job.model(), mode, labels, job.context, options));
}

Outcome run_track(const Job& job) {
  const Arguments& call = job.call;
  std::ignore = call.required("window");  // Throws if the option is missing.
  TrackOptions options{.over = call.required("over"),
                       .window = static_cast<Index>(call.integer("window").value_or(1)),
                       .step = static_cast<Index>(call.integer("step").value_or(1))};
  options.decomposition = decompose_options(call, options.decomposition);
  options.listed = call.integer("count").value_or(options.listed);
  const Dataset data = job.data(options.decomposition);
  return with_label_types(outcome_of(job.take(track(data, options, job.context))), data);
}

Outcome run_outliers(const Job& job) {
  const Arguments& call = job.call;
  OutlierOptions options{.model = {.method = call.text("method").value_or(""),
                                   .ranks = call.sizes("rank"),
                                   .seed = call.seed()}};
  options.listed = call.integer("count").value_or(options.listed);
  require_valid(options, call.text("missing") == "ignore");
  const Dataset data = job.data(options.model);
  return with_label_types(outcome_of(job.take(find_outliers(data, options, job.context))), data);
}

Outcome run_cluster(const Job& job) {
  constexpr Count kMostRepetitions = 1'000'000;
  const Arguments& call = job.call;
  if (!call.has("groups")) std::ignore = call.required("groups");  // Throws the usual message.
  ClusterOptions options{.clustering = {.groups = call.sizes("groups"),
                                        .restarts = call.integer("restarts", 1, kMostRepetitions),
                                        .seed = call.seed()},
                         .blocks_file = call.text("output"),
                         .approximation_file = call.text("approximation"),
                         .members_file = call.text("members")};
  if (const auto sweeps = call.integer("iterations", 1, kMostRepetitions))
    options.clustering.max_sweeps = static_cast<int>(*sweeps);
  options.listed = call.integer("count").value_or(options.listed);
  const Dataset data = job.data();
  const auto result = std::make_shared<const Result<Clusters>>(cluster(data, options, job.context));
  job.operands.notify(result->report.notices);
  Outcome outcome = with_label_types(outcome_of(result), data);
  outcome.outputs = result->value.outputs;
  return outcome;
}

Outcome run_evaluate(const Job& job) {
  const Arguments& call = job.call;
  if (call.text("missing") == "ignore") return run_evaluate_completion(job);
  if (call.has("ridge")) throw InvalidArgument("`ridge` needs `missing=ignore`");
  EvaluateOptions options =
      with_splits_and_methods(call, EvaluateOptions{.training = recommender_options(call)});
  options.list_length = call.integer("count");
  const InputOptions reading = job.reading();
  const std::optional<Input> test = job.table("test", call.text("test"));
  const Input& input = job.input();
  options.training.validation_rows =
      read_validation_rows(job, suited_to(options.training, reading));
  return outcome_of(job.take(evaluate(input, test, reading, options, job.context)));
}

Outcome run_convert(const Job& job) {
  const std::string path = job.call.required("output");
  const Format format = output_format(path, format_option(job.call, "to"));
  const auto data = std::make_shared<const Dataset>(job.data());
  const Outputs outputs = job.take(convert(data, path, format, job.context));
  return {.json = [data, outputs](const Sink& sink) { write_json(sink, *data, outputs); },
          .outputs = outputs};
}

Outcome run_generate(const Job& job) {
  constexpr std::array<std::string_view, 1> kLikes{"artigo"};
  const Arguments& call = job.call;
  std::ignore = call.choice<Count>("like", kLikes);  // There is one choice, so this only validates.
  const GeneratorOptions options{call.number("scale").value_or(1),
                                 call.integer("entries", 1, std::numeric_limits<Count>::max()),
                                 call.seed()};
  const std::string path = call.required("output");
  call.finish();
  const GeneratedFile generated = generate(options, path, job.context);
  return {.json = [generated](const Sink& sink) { write_json(sink, generated); },
          .outputs = {generated.output}};
}

}  // namespace cubesvd
