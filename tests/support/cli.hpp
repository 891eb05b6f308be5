#pragma once

#include "common/json.hpp"
#include "support/check.hpp"
#include "support/files.hpp"

namespace cubesvd::test {

using app::Json;

/// Runs the built `cubesvd`.
app::Finished run_cli(Strings arguments, const std::string& input_file = "/dev/null");
/// Its standard output. It must succeed.
std::string cli_text(const Strings& arguments);
/// The same with `--json`.
Json cli_json(Strings arguments);
/// It exits with `status`, prints no result, and gives an error that holds each of `parts`.
Verdict cli_fails(const Strings& arguments, int status, const Strings& parts);

}  // namespace cubesvd::test
