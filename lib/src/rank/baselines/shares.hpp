#pragma once

#include "rank/scorer.hpp"

namespace cubesvd {

/// Offers each label of `rows` with the sum of its shares of those rows.
void offer_shares(std::span<const SparseRow> rows, TopAnswers& top);

}  // namespace cubesvd
