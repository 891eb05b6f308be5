#include "cubesvd/model/model.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/data/value_scale.hpp"
#include "rank/table_rows.hpp"

namespace cubesvd {
namespace {

// Detects a bounded scale, such as that of ratings. The smallest or largest value is an end of the
// scale if many values equal it and the model overshoots it.
void find_ends_of_scale(const SparseTensor& x, const Decomposition& model, Measures& measures) {
  constexpr Count kLeastRepeats = 20;
  constexpr double kLeastOvershootShare = 0.01;
  const Count many = std::max<Count>(kLeastRepeats, x.size() / 100);  // At least 1% of the values.
  const auto [least, greatest] = std::ranges::minmax(x.values());
  const auto [lowest, highest] = std::ranges::minmax(values_at(model, x.entries()));
  const double range = greatest - least;
  const auto is_end = [&](double value, double overshoot) {
    const auto repeats = static_cast<Count>(std::ranges::count(x.values(), value));
    return range > 0 && repeats >= many && overshoot > kLeastOvershootShare * range;
  };
  if (is_end(least, least - lowest)) measures.floor = least;
  if (is_end(greatest, highest - greatest)) measures.ceiling = greatest;
}

}  // namespace

Result<Model> decompose(const TensorOperator& x, Vocabularies modes,
                        const DecomposeOptions& options, const Context& context, Schema schema) {
  if (shape_of(modes) != x.shape()) throw InvalidArgument("each index needs a label");
  const ThreadScope threads(context);
  if (x.is_partial()) schema.missing = Missing::ignore;
  auto [result, report] = decompose(x, options, context);
  const Method& method = method_for(options, x.is_partial());
  if (method.assess != nullptr) method.assess(x, result, report, context);
  Model model{.method = std::string(method.info.name),
              .options = settings_of(options, x.is_partial()),
              .modes = std::move(modes),
              .entries = x.entries(),
              .decomposition = std::make_shared<const Decomposition>(std::move(result)),
              .fits = report.fits,
              .measures = report.measures,
              .decomposition_method = std::string(method.info.name),
              .schema = std::move(schema),
              .rank_curve = report.rank_curve};
  if (auto remark = describe_dominance(model)) report.notices.push_back(std::move(*remark));
  return {std::move(model), std::move(report)};
}

Result<Model> decompose(const Dataset& data, const DecomposeOptions& options,
                        const Context& context) {
  const bool is_partial = data.schema().missing == Missing::ignore;
  require_valid(options, is_partial);
  const auto& columns = data.schema().columns;
  if (is_partial && options.method.empty() && columns && columns->values.empty())
    throw InvalidArgument("`missing=ignore` fills in values, so name their column with `value`");
  std::unique_ptr<TensorOperator> x = make_operator(data);
  // A dense array without gaps is marked as partial all the same, by an identity mapping.
  if (is_partial && !data.is_partial())
    x = x->mapped([](auto, double value) { return value; }, true, context);
  Result<Model> result = decompose(*x, data.modes(), options, context, data.schema());
  if (const auto* sparse = std::get_if<SparseTensor>(&data.tensor())) {
    result.value.usage = usage_of(*sparse, users_mode(data.modes()), context);
    result.value.owners = Owners{people_mode(data.modes()).value_or(0)};
    result.value.owners->add(*sparse, context);
    if (data.is_partial())
      result.value.known_cells =
          std::make_shared<const SparseTensor>(SparseTensor(*sparse).pattern());
  }
  // Standardised slices each have ends of their own.
  if (data.is_partial() && options.ridge != 0 && !data.values().empty() &&
      !ValueScale({}, data.modes()).standardized_mode())
    find_ends_of_scale(data.sparse(), *result.value.decomposition, result.value.measures);
  return result;
}

InputOptions suited_to(const DecomposeOptions& method, InputOptions reading) {
  reading.keeps_events = false;
  reading.needs_counts =
      method_for(method, reading.missing == Missing::ignore).objective->counts_events;
  if (reading.needs_counts && reading.standardize)
    throw InvalidArgument(method.method + " needs counts, so it cannot take `standardize`");
  return reading;
}

}  // namespace cubesvd
