#include "cubesvd/tasks/recommend.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "cubesvd/model/requests.hpp"
#include "model/answers.hpp"

namespace cubesvd {

void require_valid(const Question& question) {
  const auto& [user, item, tag, given, at, ranked] = question;
  if (question.empty())
    throw InvalidArgument("give `user` and `item`, `at=LABEL,?,...` or `batch=FILE`");
  if (!at.empty() && (user || item || tag || ranked || !given.empty()))
    throw InvalidArgument(
        "`at` holds all labels, so leave out `user`, `item`, `tag`, `for` and `given`");
  if ((tag || ranked) && !given.empty())
    throw InvalidArgument(
        "`given` is for suggesting tags, so it goes with neither `tag` nor `for`");
  if (tag && user && item)
    throw InvalidArgument("`tag` goes with `user`, to rank items, or with `item`, to rank users");
}

Answer ask(const Snapshot& snapshot, const Question& question, Count count,
           const AnswerOptions& options) {
  const Model& model = snapshot.base();
  require_valid(question);
  const auto& [user, item, tag, given, at, ranked] = question;
  if (!at.empty()) {
    if (at.size() != model.modes.size() || std::ranges::count(at, "?") != 1) {
      throw InvalidArgument(
          fmt::format("`at` takes a label for each of {}, with ? for the one to rank",
                      fmt::join(names_of(model.modes), ",")));
    }
    return rank_labels(snapshot, std::ranges::find(at, "?") - at.begin(), at, count,
                       Hints::spelling, options);
  }
  if (!tag && !ranked)
    return recommend(snapshot, {user.value_or(""), item.value_or(""), given}, count,
                     Hints::spelling, options);

  const std::array modes = tagging_modes(model);
  std::vector<std::string> labels(modes.size());
  labels[modes[kUser]] = user.value_or("");
  labels[modes[kItem]] = item.value_or("");
  labels[modes[kTag]] = tag.value_or("");
  const std::array<std::string_view, 3> roles{"user", "item", "tag"};
  const Count role = std::ranges::find(roles, ranked.value_or("")) - roles.begin();
  const Mode mode = !ranked               ? modes[item ? kUser : kItem]
                    : role < roles.size() ? modes[role]
                                          : find_mode(model.modes, *ranked);
  if (!labels[mode].empty()) throw InvalidArgument("`for` names a mode whose label is given");
  return rank_labels(snapshot, mode, labels, count, Hints::spelling, options);
}

Answer BatchRecommender::answer(const Request& request, Count count) {
  Answer result = recommend(model_, request, count,
                            noticed_ < kMostHinted ? Hints::spelling : Hints::none, options_);
  noticed_ += result.notices.empty() ? 0 : 1;
  return result;
}

Report recommend_batch(const Model& model, const std::string& path, const InputOptions& reading,
                       Count count,
                       const std::function<void(const Request&, const Answer&)>& on_answer,
                       const Context& context, const AnswerOptions& options) {
  Report report;
  BatchRecommender batch(model, options);
  for (const Request& request : report.take(read_requests(path, model.modes, reading, context))) {
    context.check_stop();
    const Answer answer = batch.answer(request, count);
    if (batch.noticed() <= BatchRecommender::kMostHinted)
      std::ranges::copy(answer.notices, std::back_inserter(report.notices));
    on_answer(request, answer);
  }
  if (batch.noticed() > BatchRecommender::kMostHinted)
    report.notices.push_back(
        fmt::format("{} had notices like these", counted(batch.noticed(), "request")));
  return report;
}

}  // namespace cubesvd
