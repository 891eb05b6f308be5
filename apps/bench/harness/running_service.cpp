#include "bench/harness/running_service.hpp"

#include <csignal>
#include <thread>

#include "common/json.hpp"
#include "cubesvd/base/error.hpp"

namespace cubesvd::app {

namespace {

std::vector<std::string> serve_command(const std::string& model, std::vector<std::string> options) {
  options.insert(options.begin(),
                 {sibling_program("cubesvd-serve"), model, "--port", "0", "--json"});
  return options;
}

}  // namespace

RunningService::RunningService(const std::string& model, std::vector<std::string> options)
    : process_(serve_command(model, std::move(options))) {
  constexpr double kTimeoutSeconds = 600;
  const Stopwatch stopwatch;
  // The service prints one line of JSON once it listens.
  while (!process_.out().ends_with('\n')) {
    if (process_.err().find("error: ") != std::string::npos ||
        stopwatch.seconds() > kTimeoutSeconds)
      throw Error("the service did not start: " + process_.err());
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  port_ = Json::parse(process_.out()).at("port");
}

void RunningService::send(int signal) const { ::kill(process_.id(), signal); }

}  // namespace cubesvd::app
