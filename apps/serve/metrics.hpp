#pragma once

#include <array>
#include <atomic>
#include <map>
#include <mutex>
#include <string>

#include "cubesvd/serving/served_model.hpp"

namespace cubesvd::app {

/// What the service has done, for Prometheus. Any thread may use it.
class ServiceMetrics {
 public:
  /// `path` must be one of a few fixed texts, never a client's own.
  void count_request(std::string_view path, int status, double seconds);
  void count_reload(bool has_succeeded);
  void count_background_failure() { ++background_failures_; }
  /// A user or an item that a question named.
  void count_label(Mode mode, bool is_known) { ++labels_.at(mode)[is_known ? 1 : 0]; }

  /// Of those since the start.
  [[nodiscard]] double unknown_share(Mode mode) const;
  [[nodiscard]] std::string text(const ServingStatus& status, Count entries) const;

 private:
  static constexpr std::array kBounds{0.0001, 0.00025, 0.0005, 0.001, 0.0025,
                                      0.01,   0.05,    0.25,   1.0};

  mutable std::mutex mutex_;
  std::map<std::pair<std::string, int>, Count> requests_;
  std::array<Count, kBounds.size() + 1> buckets_{};
  double seconds_ = 0;
  Count reloads_ = 0;
  Count failed_reloads_ = 0;
  std::atomic<Count> background_failures_ = 0;
  std::array<std::array<std::atomic<Count>, 2>, 2> labels_{};
};

/// The seconds since the model's file was written.
[[nodiscard]] double age_of(const ServingStatus& status);

}  // namespace cubesvd::app
