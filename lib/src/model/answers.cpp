#include "model/answers.hpp"

#include <fmt/format.h>

#include <cmath>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"

namespace cubesvd {

namespace {

bool holds_people(const Model& model, Mode mode) {
  return names_people(model.modes[mode].name()) || (model.recommender && mode == kUser);
}

}  // namespace

bool may_show(const Snapshot& snapshot, Mode mode) {
  if (!snapshot.is_public()) return true;
  const Model& model = snapshot.base();
  if (holds_people(model, mode)) return false;
  if (model.recommender) return true;
  if (model.predictor) return model.predictor->is_trained_for(mode);
  // If no name tells which mode of a decomposition holds people, any could.
  return std::ranges::any_of(model.modes, names_people, &Vocabulary::name);
}

void require_may_show(const Snapshot& snapshot, Mode mode) {
  if (!may_show(snapshot, mode))
    throw Forbidden(fmt::format("a public answer does not list the labels of {}",
                                in_quotes(snapshot.base().modes[mode].name())));
}

std::optional<Index> find_or_notify(const Snapshot& snapshot, Mode mode, std::string_view label,
                                    Answer& answer, Hints hints) {
  // To find near spellings takes a pass over all labels, so only the first few notices have them.
  constexpr Count kMostSpellingHints = 3;
  const LiveLabels labels(snapshot, mode);
  // Anyone could compare a personal answer with that for an unknown user, and so learn the
  // person's rows.
  if (snapshot.is_public() && holds_people(snapshot.base(), mode)) {
    if (!trim(label).empty())
      answer.notices.push_back(
          fmt::format("a public answer does without the {}", printable(labels.name())));
    return std::nullopt;
  }
  const auto index = labels.find(label);
  if (!may_show(snapshot, mode)) return index;
  const bool suggests = hints == Hints::spelling && answer.notices.size() < kMostSpellingHints;
  if (!index && !trim(label).empty())
    answer.notices.push_back(labels.describe_unknown(label, suggests) +
                             "; the answer does without it");
  if (auto doubt = labels.describe_doubt(label)) answer.notices.push_back(std::move(*doubt));
  return index;
}

void add_results(const LiveLabels& labels, const Ranking& ranking, Answer& answer) {
  for (const auto [index, score] : ranking)
    answer.results.push_back({labels.shown(index), score, labels.label(index)});
}

std::string outside_components(const Model& model, Mode mode, Index index) {
  return fmt::format("the model's components say nothing of the {} {}; a higher rank may",
                     model.modes[mode].name(), in_quotes(model.modes[mode].shown(index)));
}

std::string describe_reason(const Snapshot& snapshot, const Prediction& question,
                            const Reason& reason) {
  const Model& model = snapshot.base();
  const LiveLabels labels(snapshot, reason.mode);
  const bool is_own_mode = reason.mode == question.mode;
  const auto label = is_own_mode ? std::nullopt : question.given[reason.mode];
  const std::string asked =
      label ? fmt::format("the {} {}", labels.name(), in_quotes(labels.shown(*label)))
      : model.recommender && question.mode == kTag ? "the post's tags"
                                                   : "this question";
  const auto& columns = model.schema.columns;
  const bool counts_rows =
      model.recommender || (columns && columns->values.empty() && !model.schema.weight);
  const std::string amount = counts_rows
                                 ? "is in " + counted(static_cast<Count>(reason.count), "row")
                                 : fmt::format("has a total of {:.4g}", reason.count);
  switch (reason.kind) {
    case Reason::Kind::popular:
      return fmt::format("it {} overall", amount);
    case Reason::Kind::counted:
      return fmt::format("it {} with {}", amount, asked);
    case Reason::Kind::like_label:
      return reason.example ? fmt::format("it goes with {}, which is like {}",
                                          in_quotes(labels.shown(*reason.example)), asked)
                            : fmt::format("it goes with others like {}", asked);
    case Reason::Kind::like_answer:
      return reason.example
                 ? fmt::format(
                       "it is like {}, which goes with {}",
                       in_quotes(LiveLabels(snapshot, question.mode).shown(*reason.example)), asked)
                 : fmt::format("it is like others that go with {}", asked);
    case Reason::Kind::mirrored:
      return fmt::format("the data links it with {} the other way round", asked);
    case Reason::Kind::pattern:
      return "it fits the patterns that the tensor models found";
    case Reason::Kind::recent:
      return "the user gave it lately";
    case Reason::Kind::habit:
      return "the user often takes up this tag where others gave it";
  }
  return {};
}

}  // namespace cubesvd
