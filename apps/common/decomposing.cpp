#include "common/decomposing.hpp"

#include <fmt/format.h>

#include "common/output.hpp"
#include "common/summary.hpp"
#include "cubesvd/base/error.hpp"

namespace cubesvd::app {

OptionGroup decomposition_option_group(std::vector<Option> own) {
  own.insert(own.end(), {{"nonnegative", "", "keep the factors of cp at 0 or above"},
                         {"restarts", "N",
                          "random starts of cp (default: 5 for up to 100,000 entries, else 1)"},
                         {"tolerance", "T",
                          "stop once a sweep raises the fit by less than this share of it, or of 1 "
                          "- fit (default: 1e-4, less for small data)"},
                         {"iterations", "N",
                          fmt::format("the most sweeps (default: {})", Stopping::kDefaultSweeps)}});
  return {"Decomposition", std::move(own)};
}

OptionGroup decompose_option_group() {
  return decomposition_option_group(
      {{"method", "NAME", "hosvd (default), hooi or cp"},
       {"rank", "R,...",
        "components per mode: one number for all, or one each (default for cp: 10)"},
       {"energy", "E",
        "the share of the squared norm that each mode keeps (default: 0.5, with at most 64 "
        "components)"},
       {"solver", "NAME", "of the HO-SVD: auto, lanczos or lapack"},
       {"output,o", "MODEL", "save the model"}});
}

DecomposeOptions decompose_options(const Call& call, DecomposeOptions defaults) {
  constexpr Count kMost = 1'000'000'000;
  call.require_apart("rank", "energy");
  DecomposeOptions options = std::move(defaults);
  if (const auto method = call.choice("method", {kMethodNames.begin(), kMethodNames.end()}))
    options.method = static_cast<Method>(*method);
  if (call.has("rank")) options.ranks = call.sizes("rank");
  options.energy = call.number("energy");
  options.solver =
      static_cast<Solver>(call.choice("solver", {"auto", "lanczos", "lapack"}).value_or(0));
  options.seed = call.seed();
  options.stopping = {
      call.number("tolerance"),
      static_cast<int>(call.integer("iterations", 1, kMost).value_or(Stopping::kDefaultSweeps))};
  options.nonnegative = call.has("nonnegative");
  if (const auto starts = call.integer("restarts", 1, kMost))
    options.restarts = static_cast<int>(*starts);
  require_valid(options);
  if (options.method == Method::hosvd && call.text("missing") == "ignore")
    throw InvalidArgument("HO-SVD cannot take --missing ignore; use --method hooi or --method cp");
  return options;
}

void finish_decompose(const Call& call, const Result<Model>& result, double seconds) {
  constexpr std::array kStopReasons{"direct", "tolerance", "exact", "iterations"};
  const auto& [model, report] = result;
  call.notify(report.notices);
  write_model_output(call, model);
  if (!call.has("json")) {
    print_summary(model);
    return call.notify(fmt::format("took {:.2f} s{}", seconds,
                                   call.has("output") ? "" : "; pass -o FILE to keep the model"));
  }
  Json json = summary_json(model);
  json["converged"] = report.converged();
  json["stop_reason"] = kStopReasons.at(static_cast<Count>(report.stop_reason));
  json["iterations"] = report.iterations;
  json["operator_calls"] = report.operator_calls;
  json["seconds"] = report.seconds;
  print_json(json);
}

}  // namespace cubesvd::app
