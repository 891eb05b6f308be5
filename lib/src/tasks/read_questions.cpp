#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "cubesvd/tasks/recommend.hpp"
#include "data/matching.hpp"
#include "io/columns/list_cell.hpp"
#include "io/tables/open_table.hpp"
#include "model/placed_question.hpp"

namespace cubesvd {
namespace {

struct QuestionColumns {
  [[nodiscard]] Count mode_count() const {
    return std::ranges::count_if(of_modes, &std::optional<Count>::has_value);
  }
  [[nodiscard]] bool includes(Count column) const {
    return std::ranges::count(of_modes, column) > 0 || given == column;
  }

  /// For each mode, the position of its column.
  std::vector<std::optional<Count>> of_modes;
  std::optional<Count> given;
};

// Whether a post can be asked about: the model holds taggings, or is a decomposition of three
// modes.
bool takes_posts(const Model& model) {
  return model.holds_taggings() || (!model.engine && model.modes.size() == 3);
}

// The item has no usual name. In a header that names the user, it is found among the other columns.
std::optional<Count> find_item_column(const std::vector<std::string>& names,
                                      const QuestionColumns& found) {
  std::vector<Count> spare;
  std::vector<std::string> spare_names;
  for (Count column = 0; column < names.size(); ++column) {
    const Role role = role_of(names[column]);
    if (found.includes(column) || names[column].empty() ||
        (role != Role::other && role != Role::term))
      continue;
    spare.push_back(column);
    spare_names.push_back(names[column]);
  }
  const std::optional<Count> item = find_item(spare_names);
  if (!item) return std::nullopt;
  return spare[*item];
}

QuestionColumns find_question_columns(const Model& model, const std::vector<std::string>& names) {
  const auto column_named = [&](std::string_view name) -> std::optional<Count> {
    const auto found = std::ranges::find(names, name, fold_case);
    if (found == names.end()) return std::nullopt;
    return found - names.begin();
  };
  QuestionColumns columns{match_names(names_of(model.modes),
                                      roles_of(model.modes, model.holds_taggings()), names, false)};
  const auto is_free = [&](std::optional<Count> column) {
    return std::ranges::count(columns.of_modes, column) == 0;
  };
  if (const auto given = column_named("given"); is_free(given)) columns.given = given;
  for (const Mode role : {kUser, kItem, kTag}) {
    const std::string_view name = kRoleNames[role];
    const std::optional<Mode> mode = mode_of_role(model, role);
    if (mode && !columns.of_modes[*mode] && is_free(column_named(name)))
      columns.of_modes[*mode] = column_named(name);
  }
  if (!takes_posts(model)) return columns;
  const Mode users = mode_of_role(model, kUser).value();
  const Mode items = mode_of_role(model, kItem).value();
  const Mode tags = mode_of_role(model, kTag).value();
  if (columns.of_modes[users] && !columns.of_modes[items] && !columns.of_modes[tags])
    columns.of_modes[items] = find_item_column(names, columns);
  return columns;
}

// Makes a question of each row. A question about a post sets `user` and `item`; any other sets
// `at`.
class QuestionMaker {
 public:
  QuestionMaker(const Model& model, QuestionColumns columns, const std::optional<ModeRef>& ranked)
      : columns_(std::move(columns)),
        users_(mode_of_role(model, kUser).value_or(0)),
        items_(mode_of_role(model, kItem).value_or(0)) {
    std::vector<bool> is_given;
    is_given.reserve(columns_.of_modes.size());
    for (const std::optional<Count> column : columns_.of_modes)
      is_given.push_back(column.has_value());
    ranked_ = ranked ? mode_named(model, *ranked) : evident_mode_to_rank(model, is_given);
    columns_.of_modes[ranked_].reset();
    if (ranked_ != mode_of_role(model, kTag)) columns_.given.reset();
    is_for_posts_ = !ranked && takes_posts(model) && ranked_ == mode_of_role(model, kTag);
    for (const std::optional<Count> column : columns_.of_modes) {
      if (column) positions_.push_back(*column);
    }
    if (columns_.given) positions_.push_back(*columns_.given);
  }

  /// The columns to read: those of the modes in their order, and then that of the given tags.
  [[nodiscard]] const std::vector<Count>& positions() const { return positions_; }

  [[nodiscard]] Question question_of(Record cells, std::string_view list_separator) const {
    std::vector<std::string> labels(columns_.of_modes.size());
    Count next = 0;
    for (Mode mode = 0; mode < labels.size(); ++mode) {
      if (!columns_.of_modes[mode]) continue;
      labels[mode] = cells[next];
      ++next;
    }
    Question question = is_for_posts_
                            ? Question{std::move(labels[users_]), std::move(labels[items_])}
                            : Question{.at = std::move(labels), .ranked = ranked_};
    if (columns_.given)
      question.given =
          split_list(cells.back(), list_separator).value_or(std::vector<std::string>{});
    return question;
  }

 private:
  QuestionColumns columns_;
  Mode users_;
  Mode items_;
  Mode ranked_ = 0;
  bool is_for_posts_ = false;
  std::vector<Count> positions_;
};

// Spreadsheets leave rows of empty fields. Those go wherever no later answer's number depends on
// them: at the end, and among posts, whose answers are marked with their labels.
void drop_empty_rows(std::vector<Question>& questions) {
  std::erase_if(questions, [](const Question& question) { return question.empty(); });
  const auto has_no_label = [](const Question& question) {
    return !question.at.empty() && question.given.empty() &&
           std::ranges::all_of(question.at, &std::string::empty);
  };
  while (!questions.empty() && has_no_label(questions.back())) questions.pop_back();
}

// A column that is not read may be misspelled, if the batch also leaves a mode open.
std::optional<std::string> describe_unread_columns(const Model& model,
                                                   const std::vector<std::string>& names,
                                                   const QuestionColumns& columns) {
  if (columns.mode_count() + 1 >= model.modes.size()) return std::nullopt;
  std::vector<std::string> unread;
  for (Count column = 0; column < names.size(); ++column) {
    if (!columns.includes(column) && !names[column].empty())
      unread.push_back(in_quotes(names[column]));
  }
  if (unread.empty()) return std::nullopt;
  return fmt::format("the batch's {} not read: {}; the modes are {}",
                     unread.size() == 1 ? "column is" : "columns are", fmt::join(unread, ", "),
                     fmt::join(names_of(model.modes), ", "));
}

[[noreturn]] void refuse_batch_header(const Model& model, const BatchSource& rows) {
  throw DataError(
      fmt::format("{}: a batch needs a header that names a mode to ask with, of {}{}",
                  rows.where_header(), fmt::join(names_of(model.modes), ", "),
                  takes_posts(model) ? "; or just a user and an item in each row" : ""));
}

}  // namespace

Result<std::vector<Question>> read_questions(const Model& model, const Input& input,
                                             const InputOptions& reading,
                                             const std::optional<ModeRef>& ranked,
                                             const Context& context) {
  const auto is_header = [&](Record row) {
    const QuestionColumns columns = find_question_columns(model, {row.begin(), row.end()});
    return columns.mode_count() > 0 || columns.given.has_value();
  };
  // Answers are numbered by their rows, so a row without labels must keep its place.
  InputOptions with_empty_rows = reading;
  with_empty_rows.table.keeps_empty_rows = true;
  const OpenTable table(input, with_empty_rows, is_header, context);
  const BatchSource& rows = table.rows();
  const std::vector<std::string_view> first_row(rows.columns().begin(), rows.columns().end());

  QuestionColumns columns = find_question_columns(model, rows.columns());
  const bool has_header = is_header(first_row);
  if (!has_header) {
    if (!takes_posts(model) || ranked || first_row.size() != 2 || !table.is_delimited())
      refuse_batch_header(model, rows);
    columns.of_modes[mode_of_role(model, kUser).value()] = 0;
    columns.of_modes[mode_of_role(model, kItem).value()] = 1;
  }
  const QuestionMaker maker(model, columns, ranked);
  if (maker.positions().empty()) refuse_batch_header(model, rows);

  std::vector<Question> questions;
  if (!has_header && !reading.table.has_header)
    questions.push_back({std::string(first_row[0]), std::string(first_row[1])});
  std::string separator = rows.list_separator(maker.positions().back());
  if (separator.empty()) separator = "|";
  table.visit_rows(maker.positions(), [&](Record cells, const Row& /*row*/) {
    if (questions.size() == questions.capacity())
      context.require_memory(4.0 * sizeof(Question) * static_cast<double>(questions.size()),
                             "reading the batch", "split it");
    questions.push_back(maker.question_of(cells, separator));
  });
  if (table.is_delimited()) drop_empty_rows(questions);
  Report report{.notices = rows.notices()};
  if (has_header) {
    if (auto notice = describe_unread_columns(model, rows.columns(), columns))
      report.notices.push_back(std::move(*notice));
  }
  return {std::move(questions), std::move(report)};
}

}  // namespace cubesvd
