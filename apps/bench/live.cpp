#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <fstream>
#include <thread>

#include "bench/harness/http_client.hpp"
#include "bench/harness/running_service.hpp"
#include "benchmarks.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/base/random.hpp"
#include "cubesvd/store/model_file.hpp"
#include "race.hpp"

namespace cubesvd::app {
namespace {

constexpr const char* kBenchToken = "for-a-benchmark";

// Makes random requests. Labels are drawn in proportion to their frequency in the model's taggings.
// In a write, one label in fifty is new to the model.
class Traffic {
 public:
  explicit Traffic(const Call& call) {
    Model model = load_model_without_indexes(call.operands()[0], call.context());
    rows_ = taggings_of(model).entries();
    modes_ = std::move(model.modes);
  }

  [[nodiscard]] std::string question(Random& random) const {
    const std::string user = percent_encoded(known(kUser, random));
    const std::string item = percent_encoded(known(kItem, random));
    return "/recommend?user=" + user + "&item=" + item;
  }
  [[nodiscard]] std::string taggings(Count count, Random& random) const {
    constexpr Count kOneInNew = 50;
    constexpr Count kNewLabels = 10'000;
    constexpr std::array kRoles{"user", "item", "tag"};
    Json all(count, Json::object());
    for (Json& one : all) {
      for (const Mode mode : {kUser, kItem, kTag}) {
        const bool is_new = random.below(kOneInNew) == 0;
        one[kRoles[mode]] =
            is_new ? fmt::format("new-{}", random.below(kNewLabels)) : known(mode, random);
      }
    }
    return Json{{"taggings", all}}.dump();
  }

 private:
  [[nodiscard]] const std::string& known(Mode mode, Random& random) const {
    return modes_[mode].label(rows_.coordinates[mode][random.below(rows_.size())]);
  }

  Vocabularies modes_;
  Entries rows_;
};

// Sends requests on a fixed schedule. A latency counts from when its request was due, so that a
// stall shows in every request that it delays. This avoids coordinated omission.
class PacedLoad {
 public:
  using Send = std::function<std::string(const HttpClient&, Random&)>;

  PacedLoad(int port, Count per_second, Count seconds, std::uint64_t seed, const Send& send)
      : latencies_(per_second * seconds) {
    constexpr Count kConnections = 16;
    for (Count connection = 0; connection < kConnections; ++connection)
      threads_.emplace_back([=, this] { run(port, static_cast<double>(per_second), seed, send); });
  }

  Json finish(std::string_view name) {
    threads_.clear();
    std::ranges::sort(latencies_);
    const auto percentile_ms = [&](Count percent) {
      return 1000 * latencies_[(latencies_.size() - 1) * percent / 100];
    };
    return {{"requests", name},
            {"per_second", static_cast<double>(latencies_.size()) / stopwatch_.seconds()},
            {"errors", errors_.load()},
            {"median_ms", percentile_ms(50)},
            {"p99_ms", percentile_ms(99)},
            {"most_ms", percentile_ms(100)}};
  }

 private:
  void run(int port, double per_second, std::uint64_t seed, const Send& send) {
    constexpr Count kPerConnection = 900;
    std::optional<HttpClient> client;
    for (Count sent = 0;; ++sent) {
      const Count i = next_++;
      if (i >= latencies_.size()) break;
      const double due = static_cast<double>(i) / per_second;
      std::this_thread::sleep_for(std::chrono::duration<double>(due - stopwatch_.seconds()));
      // Reconnect before the service's limit of 1000 requests per connection.
      if (sent % kPerConnection == 0) client.emplace(port);
      Random random(seed, i);
      const std::string response = send(*client, random);
      if (!response.starts_with("200 ")) ++errors_;
      latencies_[i] = stopwatch_.seconds() - due;
    }
  }

  Stopwatch stopwatch_;
  std::vector<double> latencies_;
  std::atomic<Count> next_ = 0;
  std::atomic<Count> errors_ = 0;
  std::vector<std::jthread> threads_;
};

// Times the write and sync of one page, which is a lower bound on the latency of a durable write.
Json disk_syncs(const std::string& path) {
  constexpr Count kLast = 200;
  std::vector<double> times(kLast + 1);
  const int file = ::creat(path.c_str(), S_IRUSR | S_IWUSR);
  const std::array<char, 4096> page{};
  for (double& time : times) {
    const Stopwatch stopwatch;
    if (::write(file, page.data(), page.size()) < 0 || ::fdatasync(file) != 0)
      throw IoError("cannot write " + path);
    time = 1000 * stopwatch.seconds();
  }
  ::close(file);
  std::ranges::sort(times);
  return {{"requests", "the disk's sync"},
          {"median_ms", times[kLast / 2]},
          {"p99_ms", times[kLast * 99 / 100]},
          {"most_ms", times[kLast]}};
}

// Returns once the service's fold-ins have emptied its backlog of writes.
void wait_for_fold_in(int port) {
  constexpr Count kStatusLength = std::string_view("200 ").size();
  while (true) {
    const std::string response = HttpClient(port).get("/info", kBenchToken);
    const Json info = Json::parse(response.substr(kStatusLength));
    if (info.at("journal").at("backlog") == 0) return;
    std::this_thread::sleep_for(std::chrono::seconds(1));
  }
}

void run_live(const Call& call) {
  const Count seconds = call.integer("seconds").value_or(60);
  const Count batch = call.integer("batch").value_or(1);
  const Count writes = std::max<Count>(call.integer("taggings").value_or(1000) / batch, 1);
  const Count queries = call.integer("queries", 0).value_or(1500);
  const Traffic traffic(call);
  const ScratchFolder scratch;
  std::ofstream(scratch / "token") << kBenchToken;
  // A model that has been served with a journal stays tied to that journal, so serve a copy.
  std::filesystem::copy_file(call.operands()[0], scratch / "model.npz");
  RunningService service(scratch / "model.npz",
                         {"--journal", scratch / "journal", "--token-file", scratch / "token"});
  const auto resident = [&] { return mebibytes(service.process().resident_bytes()); };
  Json rows = Json::array();
  for (Count round = 0; round < call.integer("repeats").value_or(3); ++round) {
    const double before = resident();
    PacedLoad writing(service.port(), writes, seconds, call.seed() + 2 * round,
                      [&](const HttpClient& client, Random& random) {
                        return client.write(kBenchToken, "/taggings",
                                            traffic.taggings(batch, random));
                      });
    PacedLoad asking(service.port(), queries, seconds, call.seed() + 2 * round + 1,
                     [&](const HttpClient& client, Random& random) {
                       return client.get(traffic.question(random), kBenchToken);
                     });
    double most = before;
    for (Count second = 1; second < seconds; ++second) {
      std::this_thread::sleep_for(std::chrono::seconds(1));
      most = std::max(most, resident());
    }
    Json written = writing.finish("writes");
    const Json asked = queries > 0 ? asking.finish("queries") : Json();
    wait_for_fold_in(service.port());
    std::this_thread::sleep_for(std::chrono::seconds(2));
    written.update({{"MiB_before", before}, {"MiB_most", most}, {"MiB_folded", resident()}});
    rows.push_back(written);
    if (queries > 0) rows.push_back(asked);
  }
  rows.push_back(disk_syncs(scratch / "syncs"));
  print_results(call, rows);
}

}  // namespace

Command live_benchmark() {
  return {.name = "live",
          .usage = "MODEL",
          .summary = "Send cubesvd-serve taggings and queries at fixed rates",
          .groups = {{"Options",
                      {{"taggings", "N", "each second (default: 1000)"},
                       {"batch", "N", "taggings in a write (default: 1)"},
                       {"queries", "N", "each second (default: 1500)"},
                       {"seconds", "N", "of each round (default: 60)"},
                       {"repeats", "N", "rounds (default: 3)"}}}},
          .examples = {"artigo.npz", "large.npz --taggings 50 --queries 0"},
          .run = run_live};
}

}  // namespace cubesvd::app
