#include "cubesvd/tasks/outliers.hpp"

#include <cmath>

#include "cubesvd/data/weighting.hpp"
#include "tasks/value_units.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {

Result<LabelledOutliers> find_outliers(Dataset data, const OutlierOptions& options,
                                       const Context& context) {
  const bool is_partial = data.schema().missing == Missing::ignore;
  require_valid(options, is_partial);
  Report report;
  const auto& columns = data.schema().columns;
  const bool is_sparse = !is_partial && !is_mostly_filled(data.shape(), data.values().size());
  if (columns && columns->values.size() > 1 && !value_units(data).mode && !is_sparse &&
      !method_for(options.model).objective->counts_events) {
    const Mode measures = data.modes().size() - 1;
    data = report.take(standardized(std::move(data), measures, context));
  }
  const ValueUnits units = value_units(data);
  const auto* dense = std::get_if<DenseTensor>(&data.tensor());
  Outliers found = report.take(
      dense != nullptr ? find_outliers(to_sparse(*dense, context, is_partial ? NAN : 0), is_partial,
                                       options, context, units)
                       : find_outliers(data.sparse(), is_partial, options, context, units));
  return {{data.modes(), units.mode, std::move(found)}, std::move(report)};
}

}  // namespace cubesvd
