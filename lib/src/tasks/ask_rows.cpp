#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/parallel.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "cubesvd/tasks/recommend.hpp"
#include "data/matching.hpp"
#include "io/columns/cells.hpp"
#include "io/columns/list_cell.hpp"

namespace cubesvd {
namespace {

// For each mode, its column. The column of the ranked mode is that of the tags given, if any.
struct QuestionColumns {
  std::vector<std::optional<Count>> places;
  Mode ranked = 0;
};

QuestionColumns question_columns(const Model& model, const BatchSource& rows,
                                 const std::optional<ModeRef>& ranked) {
  const std::vector<std::string>& names = rows.columns();
  const auto place_of = [&](const char* name) {
    const auto found = std::ranges::find(names, name, fold_case);
    return found == names.end() ? std::nullopt : std::optional<Count>(found - names.begin());
  };
  auto places = match_names(names_of(model.modes),
                            roles_of(model.modes, model.recommender.has_value()), names, false);
  if (model.recommender && !places[kItem]) places[kItem] = place_of("item");
  const auto open = std::ranges::find(places, std::optional<Count>());
  const bool is_plain = std::ranges::count(places, std::optional<Count>()) == 1;
  if (!ranked && !is_plain && !model.recommender)
    throw InvalidArgument("name the mode to rank with `for`");
  const Mode mode = ranked ? ranked->in(model.modes) : is_plain ? open - places.begin() : kTag;
  places[mode].reset();
  if (std::ranges::none_of(places, &std::optional<Count>::has_value))
    throw InvalidArgument(fmt::format("`batch` needs columns named like the modes {}",
                                      fmt::join(names_of(model.modes), ", ")));
  if (model.recommender && mode == kTag) places[mode] = place_of("given");
  return {std::move(places), mode};
}

void add_notices(std::span<const Answer> answers, Report& report) {
  Count noticed = 0;
  for (const Answer& answer : answers) {
    if (!answer.notices.empty() && ++noticed == 1) report.notices = answer.notices;
  }
  if (noticed > 1) report.notices.push_back(fmt::format("{} rows had notices like these", noticed));
}

}  // namespace

Result<std::vector<Answer>> ask_rows(const Model& model, BatchSource& rows,
                                     const std::optional<ModeRef>& ranked, Count count,
                                     const AnswerOptions& options, const Context& context) {
  const QuestionColumns columns = question_columns(model, rows, ranked);
  std::vector<ColumnRequest> requests;
  for (const auto place : columns.places) {
    if (place) requests.push_back({*place});
  }
  const auto given_column = columns.places[columns.ranked];
  std::string separator;
  const ThreadScope threads(context);
  Result<std::vector<Answer>> result;
  for (ColumnBatch batch; (batch = checked_batch(rows, requests)).rows > 0;) {
    const Count first = result.value.size();
    result.value.resize(first + batch.rows);
    if (first == 0 && given_column)
      separator = evident_separator(rows, *given_column, batch.columns.back(), batch.rows);
    if (separator.empty()) separator = "|";
    parallel_for(
        batch.rows,
        [&](Count row) {
          context.check_stop();
          std::vector<std::string> at;
          at.reserve(columns.places.size());
          std::string scratch;
          for (Count column = 0; const auto place : columns.places)
            at.emplace_back(place ? cell_text(batch.columns[column++], row, scratch) : "");
          result.value[first + row] =
              given_column
                  ? recommend(
                        model,
                        {at[kUser], at[kItem],
                         split_list(at[kTag], separator).value_or(std::vector<std::string>{})},
                        count, Hints::none, options)
                  : rank_labels(model, columns.ranked, at, count, Hints::none, options);
        },
        16);
  }
  add_notices(result.value, result.report);
  return result;
}

}  // namespace cubesvd
