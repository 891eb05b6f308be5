#include "model/label_to_change.hpp"

#include <fmt/format.h>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"

namespace cubesvd {

std::optional<Index> label_to_change(const Snapshot& snapshot, Mode mode, std::string_view text,
                                     LabelKind kind, std::string_view remedy) {
  const LiveLabels labels(snapshot, mode);
  const Vocabulary& known = snapshot.base().modes[mode];
  const auto index = kind == LabelKind::name ? known.find_name(text) : labels.find_label(text);
  if (index && !labels.is_gone(*index)) return index;

  const auto namesake = known.find_name(text, false);
  const bool is_a_name = namesake && !labels.is_gone(*namesake);
  if (kind == LabelKind::name)
    throw InvalidArgument(fmt::format("{} {} has the name {}; give the id",
                                      is_a_name ? "more than one" : "no", labels.name(),
                                      in_quotes(text)));
  if (kind == LabelKind::either && is_a_name)
    throw InvalidArgument(
        fmt::format("no {} has the id {}, but one has that name; say which is meant, with {}",
                    labels.name(), in_quotes(text), remedy));
  return std::nullopt;
}

}  // namespace cubesvd
