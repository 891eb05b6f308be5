#include "cubesvd/tasks/recommend.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "cubesvd/model/requests.hpp"

namespace cubesvd {

void require_valid(const Question& question) {
  const auto& [user, item, tag, given, at] = question;
  if (question.empty()) throw InvalidArgument("give `user` and `item`, or `batch=FILE`");
  if (!at.empty() && (user || item || tag || !given.empty()))
    throw InvalidArgument("`at` holds all labels, so leave out `user`, `item`, `tag` and `given`");
  if (tag && !given.empty()) throw InvalidArgument("give `given` or `tag`, not both");
  if (tag && user.has_value() == item.has_value())
    throw InvalidArgument("`tag` goes with `user`, to rank items, or with `item`, to rank users");
}

Answer ask(const Model& model, const Question& question, Count count) {
  require_valid(question);
  const auto& [user, item, tag, given, at] = question;
  if (!at.empty()) {
    if (at.size() != model.modes.size() || std::ranges::count(at, "?") != 1) {
      throw InvalidArgument(
          fmt::format("`at` takes a label for each of {}, with ? for the one to rank",
                      fmt::join(names_of(model.modes), ",")));
    }
    return rank_labels(model, std::ranges::find(at, "?") - at.begin(), at, count);
  }
  if (!tag) return recommend(model, {user.value_or(""), item.value_or(""), given}, count);

  const std::array modes = tagging_order(names_of(model.modes));
  std::vector<std::string> labels(modes.size());
  labels[modes[kUser]] = user.value_or("");
  labels[modes[kItem]] = item.value_or("");
  labels[modes[kTag]] = *tag;
  return rank_labels(model, modes[user ? kItem : kUser], labels, count);
}

Answer BatchRecommender::answer(const Request& request, Count count) {
  Answer result =
      recommend(model_, request, count, noticed_ < kMostHinted ? Hints::spelling : Hints::none);
  noticed_ += result.notices.empty() ? 0 : 1;
  return result;
}

Report recommend_batch(const Model& model, const std::string& path, const InputOptions& reading,
                       Count count,
                       const std::function<void(const Request&, const Answer&)>& on_answer,
                       const Context& context) {
  Report report;
  BatchRecommender batch(model);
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
