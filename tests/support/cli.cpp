#include "support/cli.hpp"

namespace cubesvd::test {

app::Finished run_cli(Strings arguments, const std::string& input_file) {
  arguments.insert(arguments.begin(), app::sibling_program("cubesvd"));
  return app::Process(arguments, {}, input_file).wait();
}

std::string cli_text(const Strings& arguments) {
  const app::Finished run = run_cli(arguments);
  BOOST_REQUIRE_MESSAGE(run.status == 0, run.err);
  return run.out;
}

Json cli_json(Strings arguments) {
  arguments.emplace_back("--json");
  return Json::parse(cli_text(arguments));
}

Verdict cli_fails(const Strings& arguments, int status, const Strings& parts) {
  const app::Finished run = run_cli(arguments);
  Strings expected = parts;
  expected.push_back("status " + std::to_string(status) + ", output [], ");
  expected.emplace_back("error: ");
  return mentions("status " + std::to_string(run.status) + ", output [" + run.out + "], " + run.err,
                  expected);
}

}  // namespace cubesvd::test
