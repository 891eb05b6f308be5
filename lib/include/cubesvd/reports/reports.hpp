#pragma once

#include "cubesvd/tasks/cluster.hpp"
#include "cubesvd/tasks/evaluate.hpp"
#include "cubesvd/tasks/evaluate_completion.hpp"
#include "cubesvd/tasks/evaluate_prediction.hpp"
#include "cubesvd/tasks/generate.hpp"
#include "cubesvd/tasks/outliers.hpp"
#include "cubesvd/tasks/recommend.hpp"
#include "cubesvd/tasks/reconstruct.hpp"
#include "cubesvd/tasks/show.hpp"
#include "cubesvd/tasks/track.hpp"

// Each task's result in up to three forms. JSON is one line of ASCII, with the keys that
// docs/reference/commands.md lists. Text is for a terminal, or CSV where the result is rows of
// data. A page is one file that runs no script and loads nothing.
namespace cubesvd {

/// @param outputs the files to which it was converted, if any.
void write_json(const Sink& sink, const Dataset& data, const Outputs& outputs = {});
void write_text(const Sink& sink, const Dataset& data);

/// The "labels" as they are shown, and their "ids" if those differ.
void write_json(const Sink& sink, const Vocabulary& labels);
/// The type of each mode's labels, for a front end that gives them back in it.
[[nodiscard]] std::string json_of_label_types(const Vocabularies& modes, const Schema& schema);

void write_json(const Sink& sink, const Model& model);
void write_text(const Sink& sink, const Model& model);

/// A model as `decompose`, `train` or `fold_in` returns it, with how that went.
void write_json(const Sink& sink, const Result<Model>& made);
void write_text(const Sink& sink, const Result<Model>& made);

void write_json(const Sink& sink, const Components& components);
void write_text(const Sink& sink, const Components& components);
void write_page(const Sink& sink, const Components& components);

void write_json(const Sink& sink, const Answer& answer);

void write_text(const Sink& sink, const Answer& answer);
void write_json(const Sink& sink, const SimilarPairs& similar);
void write_text(const Sink& sink, const SimilarPairs& similar);

/// Writes the answers of `recommend_batch` as they come, as JSON or as CSV. The answer for a post
/// is marked with its user and item, and any other with the number of its row.
class AnswerWriter {
 public:
  AnswerWriter(Sink sink, bool as_json) : sink_(std::move(sink)), as_json_(as_json) {}

  void operator()(const Question& question, const Answer& answer);
  /// @param is_for_posts chooses the header of a batch that had no question.
  void finish(bool is_for_posts = true);

 private:
  void start(bool is_for_posts, std::string_view mode);

  Sink sink_;
  bool as_json_;
  Count written_ = 0;
};

/// @param file where the values were written, which the JSON then names in their place.
void write_json(const Sink& sink, const Reconstruction& part,
                const std::optional<std::string>& file = {});
void write_text(const Sink& sink, const Reconstruction& part);
void write_json(const Sink& sink, const CellValues& batch,
                const std::optional<std::string>& file = {});
void write_text(const Sink& sink, const CellValues& batch);

/// Labelled CSV if the name says so, and else a NumPy array. Each borrows the values.
[[nodiscard]] Output file_of(const Reconstruction& part, const std::string& path);
[[nodiscard]] Output file_of(const CellValues& batch, const std::string& path);

void write_json(const Sink& sink, const LabelledTracking& result);
void write_text(const Sink& sink, const LabelledTracking& result);
void write_page(const Sink& sink, const LabelledTracking& result);

void write_json(const Sink& sink, const LabelledOutliers& result);
void write_text(const Sink& sink, const LabelledOutliers& result);
void write_page(const Sink& sink, const LabelledOutliers& result);

void write_json(const Sink& sink, const Result<Clusters>& result);
void write_text(const Sink& sink, const Result<Clusters>& result);

void write_json(const Sink& sink, const Scorecard& card);
void write_text(const Sink& sink, const Scorecard& card);
void write_page(const Sink& sink, const Scorecard& card);

/// The factors themselves, or only one.
void write_factors_json(const Sink& sink, const Model& model,
                        const std::optional<ModeRef>& only = {});

void write_json(const Sink& sink, const Outputs& outputs);
void write_json(const Sink& sink, const GeneratedFile& generated);

template <class T>
[[nodiscard]] std::string json_of(const T& result) {
  std::string text;
  write_json([&](std::string_view piece) { text += piece; }, result);
  return text;
}

}  // namespace cubesvd
