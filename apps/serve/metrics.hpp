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
  /// Counts a user or an item that a question named.
  void count_label(Mode mode, bool is_known);

  /// The share of the labels counted since the start that the model did not know.
  [[nodiscard]] double unknown_share(Mode mode) const;
  /// All metrics, in Prometheus's text format.
  [[nodiscard]] std::string text(const ServingStatus& status, Count entries) const;

 private:
  struct LabelCounts {
    std::atomic<Count> known = 0;
    std::atomic<Count> unknown = 0;
  };

  /// The upper bounds of the latency histogram's buckets, in seconds. A last bucket takes the rest.
  static constexpr std::array kBounds{0.0001, 0.00025, 0.0005, 0.001, 0.0025,
                                      0.01,   0.05,    0.25,   1.0};

  mutable std::mutex mutex_;
  /// The number of requests for each path and status.
  std::map<std::pair<std::string, int>, Count> requests_;
  std::array<Count, kBounds.size() + 1> buckets_{};
  double seconds_ = 0;
  Count reloads_ = 0;
  Count failed_reloads_ = 0;
  std::atomic<Count> background_failures_ = 0;
  /// Indexed by kUser and kItem.
  std::array<LabelCounts, 2> labels_;
};

/// The seconds since the model's file was written.
[[nodiscard]] double age_of(const ServingStatus& status);

}  // namespace cubesvd::app
