#pragma once

#include "model/live/live_labels.hpp"

namespace cubesvd {

/// The label that a write or a deletion means by `text`, or nothing if that is an unknown id.
///
/// A question may guess whether a text is an id or a display name, but a change must not. A
/// repeated deletion would otherwise hit the label whose display name equals the deleted id.
/// @param remedy tells the user of a front end how to say which is meant.
/// @throws InvalidArgument if `kind` is `name` and not exactly one label has that name, or if it is
/// `either` and the text is a name but no id.
[[nodiscard]] std::optional<Index> label_to_change(const Snapshot& snapshot, Mode mode,
                                                   std::string_view text, LabelKind kind,
                                                   std::string_view remedy);

}  // namespace cubesvd
