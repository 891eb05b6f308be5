#pragma once

#include "cubesvd/model/model.hpp"
#include "reports/pages/html.hpp"

namespace cubesvd {

/// The last part of a model's page: how far to trust it, and how the solver did.
void add_diagnostics(Page& page, const Model& model);

}  // namespace cubesvd
