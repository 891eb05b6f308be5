#pragma once

#include "model/live/live_labels.hpp"

namespace cubesvd {

/// The label that a write or a deletion means by `text`, or nothing if that is an unknown id.
///
/// A question may guess whether a text is an id or a display name. A change must not: sent a second
/// time, it would fall on whoever has the deleted id as a name.
/// @param remedy tells the user of a front end how to say which is meant.
/// @throws InvalidArgument if `kind` is `name` and not exactly one label has that name, or if it is
/// `either` and the text is a name but no id.
[[nodiscard]] std::optional<Index> label_to_change(const Snapshot& snapshot, Mode mode,
                                                   std::string_view text, LabelKind kind,
                                                   std::string_view remedy);

}  // namespace cubesvd
