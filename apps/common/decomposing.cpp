#include "common/decomposing.hpp"

#include <fmt/format.h>

#include "common/output.hpp"
#include "cubesvd/tasks/show.hpp"

namespace cubesvd::app {

void finish_decompose(const Call& call, const Result<Model>& result, double seconds) {
  write_model_output(call, result.value);
  deliver(call, {[&](const Sink& sink) { write_json(sink, result); },
                 [&](const Sink& sink) { write_text(sink, result); },
                 [&](const Sink& sink) {
                   write_page(sink, show(result.value, {.labels = ShowOptions::kLabelsInPage}));
                 }});
  if (!call.has("json"))
    call.notify(fmt::format("took {:.2f} s{}", seconds,
                            call.has("output") ? "" : "; pass -o FILE to keep the model"));
}

}  // namespace cubesvd::app
