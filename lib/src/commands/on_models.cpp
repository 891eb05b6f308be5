#include <algorithm>

#include "commands/job.hpp"
#include "cubesvd/base/checked.hpp"
#include "cubesvd/tasks/export.hpp"

namespace cubesvd {
namespace {

Outcome outcome_of_answer(const Job& job, Answer answer) {
  job.operands.notify(answer.notices);
  return outcome_of(std::move(answer));
}

Outcome run_batch(const Job& job, Count count, const AnswerOptions& options) {
  const std::optional<ModeRef> ranked = job.call.text("for");
  const InputOptions reading = job.reading();
  const auto answer_all =
      [&](const std::function<void(const Question&, const Answer&)>& on_answer) {
        const Report report = recommend_batch(job.model(), job.input(), reading, count, on_answer,
                                              job.context, options, ranked);
        job.operands.notify(report.notices);
      };
  if (job.operands.on_answer) {
    answer_all(job.operands.on_answer);
    return {};
  }
  const auto answered = std::make_shared<std::vector<std::pair<Question, Answer>>>();
  answer_all([&](const Question& question, const Answer& answer) {
    answered->emplace_back(question, answer);
  });
  const auto writer_of = [answered](bool as_json) -> Outcome::Writer {
    return [answered, as_json](const Sink& sink) {
      AnswerWriter writer(sink, as_json);
      for (const auto& [question, answer] : *answered) writer(question, answer);
      writer.finish();
    };
  };
  return {.json = writer_of(true), .text = writer_of(false)};
}

}  // namespace

Outcome run_show(const Job& job) {
  const auto components = job.call.integer("components");
  const auto count = job.call.integer("count");
  const std::vector<std::string> lines = job.call.list("lines");
  const Model& model = job.model();
  ShowOptions text;
  text.components = components.value_or(text.components);
  text.labels = count.value_or(text.labels);
  const ShowOptions json{.components = components.value_or(std::numeric_limits<Count>::max()),
                         .labels = text.labels};
  const ShowOptions page{
      text.components, count.value_or(ShowOptions::kLabelsInPage), {lines.begin(), lines.end()}};
  return {.json = [&model, json](const Sink& sink) { write_json(sink, show(model, json)); },
          .text = [&model, text](const Sink& sink) { write_text(sink, show(model, text)); },
          .page = outcome_of(show(model, page)).page};
}

Outcome run_labels(const Job& job) {
  const std::string mode = job.call.required("mode");
  return {[&labels = job.model().labels(mode)](const Sink& sink) { write_json(sink, labels); }};
}

Outcome run_similar(const Job& job) {
  const std::string mode = job.call.required("mode");
  const Count count = job.call.integer("count").value_or(kUsualMatches);
  const auto label = job.call.text("label");
  if (job.call.has("pairs") == label.has_value())
    throw InvalidArgument("give either a label or `pairs`");
  const Similarity similarity = job.call.has("cosine") ? Similarity::cosine : Similarity::usual;
  if (!label) return outcome_of(similar_pairs(job.model(), mode, count, similarity, job.context));
  return outcome_of_answer(job, similar(job.model(), mode, *label, count, similarity));
}

Outcome run_query(const Job& job) {
  const std::string mode = job.call.required("mode");
  const Count count = job.call.integer("count").value_or(kUsualMatches);
  const std::vector<std::string> labels = job.call.texts("label");
  const std::optional<ModeRef> target = job.call.text("for");
  return outcome_of_answer(job, search(job.model(), mode, labels, target, count));
}

Outcome run_recommend(const Job& job) {
  const Count count = job.call.integer("count").value_or(kUsualAnswers);
  const AnswerOptions options = answer_options(job.call);
  if (job.operands.input) return run_batch(job, count, options);
  const Question question = question_of(job.call);
  return outcome_of_answer(job, ask(job.model(), question, count, options));
}

Outcome run_reconstruct(const Job& job) {
  const Units units = job.call.has("model-scale") ? Units::model : Units::user;
  if (job.operands.input) {
    const InputOptions reading = job.reading();
    const auto rows = std::make_shared<const CellValues>(
        job.take(reconstruct_batch(job.model(), job.input(), reading, units, job.context)));
    Outcome outcome = outcome_of(rows);
    outcome.values = std::make_shared<const DenseTensor>(Shape{narrow<Index>(rows->cells.size())},
                                                         rows->cells.values);
    return outcome;
  }
  const std::vector<std::string> at = job.call.list("at");
  const auto part = std::make_shared<const Reconstruction>(
      job.take(reconstruct(job.model(), at, units, job.context)));
  Outcome outcome = outcome_of(part);
  // The aliasing constructor keeps the whole reconstruction alive without a copy of its values.
  outcome.values = {part, &part->values};
  return outcome;
}

Outcome run_export(const Job& job) {
  constexpr std::array<std::string_view, 2> kKinds{"csv", "npy"};
  const ExportOptions options{job.call.text("mode"), job.call.choice<bool>("to", kKinds),
                              job.call.text("output").value_or("-")};
  const Outputs outputs = export_model(job.model(), options);
  return {.json = [outputs](const Sink& sink) { write_json(sink, outputs); }, .outputs = outputs};
}

}  // namespace cubesvd
