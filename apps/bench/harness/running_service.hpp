#pragma once

#include "bench/harness/process.hpp"

namespace cubesvd::app {

/// `cubesvd-serve` on a free loopback port, for benchmarks and tests.
class RunningService {
 public:
  /// Returns once the service listens.
  /// @throws Error if the service fails to start.
  explicit RunningService(const std::string& model, std::vector<std::string> options = {});

  [[nodiscard]] int port() const { return port_; }
  [[nodiscard]] Process& process() { return process_; }
  void send(int signal) const;

 private:
  Process process_;
  int port_ = 0;
};

}  // namespace cubesvd::app
