#pragma once

#include <vector>

#include "cubesvd/data/dataset.hpp"

// A result has only the labels that its entries use.
// Each function throws DataError if no entry is left.
namespace cubesvd {

/// The entries of `data`. Of a dense tensor, those are the cells that are not zero.
[[nodiscard]] Dataset as_sparse(Dataset data, const Context& context = {});

/// The entries for which `keep` is set, in the order of `data.values()`.
/// @throws InvalidArgument unless the tensor is sparse and `keep` is as long.
[[nodiscard]] Dataset select_entries(const Dataset& data, const std::vector<bool>& keep,
                                     const Context& context = {});

/// The data set of the events for which `keep` is set, in the order of `events_of(data)`.
[[nodiscard]] Dataset select_events(const Dataset& data, const std::vector<bool>& keep,
                                    const Context& context = {});

/// The entries whose every label is among the `count` that have most entries in its mode.
[[nodiscard]] Dataset keep_top(const Dataset& data, Count count, const Context& context = {});

/// The largest subset of taggings in which each user, item and tag is in `level` posts or more.
/// @throws InvalidArgument unless there are three modes.
[[nodiscard]] Dataset post_core(const Dataset& data, Count level, const Context& context = {});

}  // namespace cubesvd
