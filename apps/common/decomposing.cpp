#include "common/decomposing.hpp"

#include <fmt/format.h>

#include "common/output.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/tasks/show.hpp"

namespace cubesvd::app {

std::string method_help(std::span<const MethodInfo> methods, std::string_view usual) {
  std::string help;
  for (const auto& [name, summary, options] : methods)
    help += fmt::format("{}{}{}: {}", help.empty() ? "" : "\n", name,
                        name == usual ? " (default)" : "", summary);
  return help;
}

OptionGroup decomposition_option_group(std::vector<Option> own) {
  own.insert(own.end(),
             {{"nonnegative", "", "keep the factors of cp at 0 or above"},
              {"restarts", "N",
               "random starts of cp and poisson (default: several, and 1 for large data)"},
              {"ridge", "X",
               "with --missing ignore, the penalty on the components; 0 is plain least squares "
               "(default: chosen on held-out cells)"},
              {"tolerance", "T",
               "stop once a sweep raises the fit by less than this share of it, or of 1 "
               "- fit (default: 1e-4, less for small data)"},
              {"iterations", "N",
               fmt::format("the most sweeps (default: {})", Stopping::kDefaultSweeps)}});
  return {"Decomposition", std::move(own)};
}

OptionGroup decompose_option_group() {
  return decomposition_option_group(
      {{"method", "NAME",
        method_help(decomposition_methods(), "hosvd") +
            "\nWith --missing ignore the default is cp"},
       {"rank", "R,...|auto",
        "components per mode: one number for all, or one each; auto chooses on held-out data "
        "(default: auto with --missing ignore, else 10 for cp and poisson)"},
       {"energy", "E",
        "the share of the squared norm that each mode keeps (default: 0.5, with at most 64 "
        "components)"},
       {"solver", "NAME", "of the HO-SVD: auto, lanczos or lapack"},
       {"output,o", "MODEL", "save the model"},
       {"html", "FILE", "write the page of show"}});
}

void finish_decompose(const Call& call, const Result<Model>& result, double seconds) {
  write_model_output(call, result.value);
  deliver(call, {[&](const Sink& sink) { write_json(sink, result); },
                 [&](const Sink& sink) { write_text(sink, result); },
                 [&](const Sink& sink) { write_page(sink, show(result.value, {.labels = 10})); }});
  if (!call.has("json"))
    call.notify(fmt::format("took {:.2f} s{}", seconds,
                            call.has("output") ? "" : "; pass -o FILE to keep the model"));
}

}  // namespace cubesvd::app
