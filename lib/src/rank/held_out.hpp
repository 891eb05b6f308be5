#pragma once

#include "cubesvd/rank/held_out.hpp"

namespace cubesvd {

/// The questions of held-out cells that have the indices of training already.
[[nodiscard]] std::vector<HeldOutQuestion> held_out_questions(const SparseTensor& cells, Mode mode);

}  // namespace cubesvd
