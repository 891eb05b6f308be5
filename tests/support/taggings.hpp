#pragma once

#include <string>

#include "cubesvd/eval/metrics.hpp"
#include "cubesvd/model/queries.hpp"
#include "support/check.hpp"

namespace cubesvd::test {

/// From rows such as "ada p1 sea", or "ada p1 sea 5" with a time, with commas between them.
Dataset taggings_of(const std::string& rows);
/// The generator's taggings at its smallest shape, 20 x 50 x 200.
Dataset generated_taggings(Count count);

/// The question for the tags of a post, in indices.
Query post_query(std::optional<Index> user, std::optional<Index> item,
                 std::vector<Index> given = {});
/// Trains a method on the first data set, and scores its tags on the second.
MethodScores tag_scores(const RecommenderOptions& options, const Dataset& train,
                        const Dataset& test);

Strings labels_of(const Answer& answer);
Values scores_of(const Answer& answer);

}  // namespace cubesvd::test
