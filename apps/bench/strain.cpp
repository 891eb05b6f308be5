#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <deque>
#include <fstream>

#include "bench/benchmarks.hpp"
#include "bench/harness/http_client.hpp"
#include "bench/harness/running_service.hpp"
#include "bench/race.hpp"
#include "common/descriptors.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/io/csv.hpp"
#include "cubesvd/store/model_file.hpp"

namespace cubesvd::app {
namespace {

using Timed = std::function<void()>;

// Collects rows that compare a job's time under strain with its time without.
class StrainRace {
 public:
  explicit StrainRace(const Call& call)
      : repeats_(call.integer("repeats").value_or(kDefaultRepeats)) {}

  [[nodiscard]] double median_seconds(const Timed& job) const {
    std::vector<double> seconds(repeats_);
    for (double& taken : seconds) {
      const Stopwatch stopwatch;
      job();
      taken = stopwatch.seconds();
    }
    std::ranges::sort(seconds);
    return seconds[repeats_ / 2];
  }

  void add(const std::string& strain, double plain_seconds, const Timed& strained) {
    const double seconds = median_seconds(strained);
    rows.push_back({{"strain", strain},
                    {"plain_seconds", plain_seconds},
                    {"seconds", seconds},
                    {"ratio", seconds / plain_seconds}});
  }

  Json rows = Json::array();

 private:
  Count repeats_;
};

// Picks a label. Unless `is_known`, the label is misspelled, so that the model does not know it.
std::string some_label(const Vocabulary& labels, Count i, bool is_known) {
  // A prime stride spreads the picks over the vocabulary.
  constexpr Count kStride = 7919;
  return labels.shown(static_cast<Index>(i * kStride % labels.size())) + (is_known ? "" : "~");
}

void time_batches(const std::string& path, const Model& model, StrainRace& race) {
  const ScratchFolder scratch;
  const auto batch_of = [&](bool is_known) -> Timed {
    const std::string name = scratch / (is_known ? "known.csv" : "unknown.csv");
    std::ofstream file(name);
    file << "user,item\n";
    for (Count i = 0; i < 2000; ++i)
      file << csv_field(some_label(model.modes[kUser], i, true)) << ','
           << csv_field(some_label(model.modes[kItem], i, is_known)) << '\n';
    return [=] { run_once({sibling_program("cubesvd"), "recommend", path, "--batch", name}); };
  };
  race.add("2,000 rows with unknown items", race.median_seconds(batch_of(true)), batch_of(false));
}

void time_service(const std::string& path, const Model& model, StrainRace& race) {
  const RunningService service(path);
  const auto post_of = [&](bool is_known, const char* headers) -> Timed {
    Json requests = Json::array();
    for (Count i = 0; i < 1000; ++i) {
      Json given = Json::array();
      for (Count k = 0; k < 100; ++k) {
        const Vocabulary& tags = model.modes[kTag];
        if (is_known) {
          given.push_back(tags.label(static_cast<Index>((i + k) % tags.size())));
        } else {
          given.push_back(fmt::format("x{}", i + k));
        }
      }
      requests.push_back({{"user", some_label(model.modes[kUser], i, true)}, {"given", given}});
    }
    return [&, bytes = HttpClient::post_of(to_text({{"requests", requests}}), headers)] {
      const HttpClient client(service.port());
      client.send(bytes);
      if (const std::string answer = client.response(); !answer.starts_with("200"))
        throw Error(answer);
    };
  };
  const double plain = race.median_seconds(post_of(true, ""));
  race.add("a POST with 100,000 unknown tags", plain, post_of(false, ""));
  race.add("a POST that accepts Brotli", plain, post_of(true, "Accept-Encoding: br\r\n"));

  const Timed checks = [&] {
    for (int i = 0; i < 100; ++i) std::ignore = HttpClient(service.port()).get("/healthz");
  };
  const double alone = race.median_seconds(checks);
  std::deque<HttpClient> crowd;
  constexpr Count kLargestCrowd = 5000;
  constexpr Count kSpareDescriptors = 100;
  const Count crowd_size = std::min(kLargestCrowd, allow_all_descriptors() - kSpareDescriptors);
  while (crowd.size() < crowd_size)
    std::ignore = crowd.emplace_back(service.port()).get("/healthz");
  race.add(fmt::format("100 health checks beside {} connections", crowd.size()), alone, checks);
}

void run_strain(const Call& call) {
  StrainRace race(call);
  const Model model = load_decomposition(call.operands()[0], call.context());
  if (model.modes.size() != 3) throw InvalidArgument("the model must come from `cubesvd train`");
  time_batches(call.operands()[0], model, race);
  time_service(call.operands()[0], model, race);
  const CommandLine hooi = decompose_line(call.operands()[1], "hooi", 10);
  race.add("two HOOI jobs on the same cores", race.median_seconds([&] { run_once(hooi); }), [&] {
    Process other(hooi);
    run_once(hooi);
    other.wait();
  });
  print_results(call, race.rows);
}

}  // namespace

Command strain_benchmark() {
  return {.name = "strain",
          .usage = "MODEL TENSOR",
          .summary =
              "Time jobs under unknown labels, crowds of connections and shared cores, beside the "
              "same jobs without",
          .least_operands = 2,
          .most_operands = 2,
          .groups = {{"Options", {repeats_option()}}},
          .examples = {"lastfm.npz artigo.tns"},
          .run = run_strain};
}

}  // namespace cubesvd::app
