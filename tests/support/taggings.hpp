#pragma once

#include <string>

#include "cubesvd/model/queries.hpp"
#include "support/check.hpp"

namespace cubesvd::test {

/// From rows such as "ada p1 sea", or "ada p1 sea 5" with a time, with commas between them.
Dataset taggings_of(const std::string& rows);
/// The generator's taggings at its smallest shape, 20 x 50 x 200.
Dataset generated_taggings(Count count);

Strings labels_of(const Answer& answer);
Values scores_of(const Answer& answer);

}  // namespace cubesvd::test
