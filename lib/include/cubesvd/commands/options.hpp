#pragma once

#include "cubesvd/commands/arguments.hpp"
#include "cubesvd/io/input_options.hpp"
#include "cubesvd/tasks/recommend.hpp"

// Turns options that were given as text into the structs that the tasks take.
namespace cubesvd {

[[nodiscard]] InputOptions input_options(const Arguments& call);
/// The files that options such as "names" and "stop-words" tell a command to read.
[[nodiscard]] Sources option_sources(const Arguments& call);
/// The file that "validation" names. There is none if it names a kind of split.
[[nodiscard]] std::optional<std::string> validation_file(const Arguments& call);
/// The format that an option names, or `automatic`.
[[nodiscard]] Format format_option(const Arguments& call, std::string_view option);

/// @throws InvalidArgument if they do not suit the method.
[[nodiscard]] DecomposeOptions decompose_options(const Arguments& call,
                                                 DecomposeOptions defaults = {});
/// The caller sets the method and the validation rows.
[[nodiscard]] RecommenderOptions recommender_options(const Arguments& call);

[[nodiscard]] Question question_of(const Arguments& call);
[[nodiscard]] AnswerOptions answer_options(const Arguments& call);

}  // namespace cubesvd
