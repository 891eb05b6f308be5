#pragma once

#include "common/input.hpp"
#include "cubesvd/data/filters.hpp"
#include "cubesvd/model/model.hpp"

namespace cubesvd::app {

/// Reads `path` with the call's input options, and folds it into `model`.
[[nodiscard]] inline Model fold_in_file(const Call& call, const Model& model,
                                        const std::string& path) {
  InputOptions options = model.recommender ? tagging_options(call) : input_options(call);
  // The model knows which of its modes ignore case.
  options.columns.keep_case = std::ranges::none_of(
      model.modes, [](const Vocabulary& mode) { return mode.spec().ignores_case; });
  auto [result, report] =
      fold_in(model, as_sparse(read_input(call, {path}, options), call.context()), call.context());
  call.notify(report.notices);
  return std::move(result);
}

}  // namespace cubesvd::app
