#include <fmt/format.h>

#include "benchmarks.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/base/thread_profile.hpp"
#include "cubesvd/io/read.hpp"
#include "cubesvd/model/model.hpp"
#include "race.hpp"

namespace cubesvd::app {
namespace {

struct Job {
  std::string method;
  Index rank;
  /// 0 selects the default stopping rule.
  int sweeps = 0;

  [[nodiscard]] std::string name() const { return fmt::format("{} {}", method, rank); }
};

std::vector<Job> jobs_of(const Call& call) {
  std::vector<Job> jobs{{"hosvd", 10}, {"hosvd", 50},  {"hosvd", 100}, {"hooi", 10},
                        {"hooi", 32},  {"cp", 32, 50}, {"poisson", 16}};
  if (call.has("method"))
    std::erase_if(jobs, [&](const Job& job) { return job.method != call.text("method"); });
  if (jobs.empty()) throw InvalidArgument("--method must be hosvd, hooi, cp or poisson");
  return jobs;
}

void run_scaling(const Call& call) {
  const int threads = call.context().thread_count();
  Json rows = Json::array();
  for (const Job& job : jobs_of(call)) {
    std::vector<CommandLine> runners;
    for (const int count : {1, threads}) {
      CommandLine& line = runners.emplace_back(decompose_line(
          call.operands()[0], job.method, job.rank, {"--threads", fmt::to_string(count)}));
      if (job.sweeps > 0)
        line.insert(line.end(), {"--iterations", fmt::to_string(job.sweeps), "--tolerance", "0"});
    }
    const std::vector<Finished> runs = race(call, runners, 3);
    rows.push_back({{"job", job.name()},
                    {"one_thread", runs[0].seconds},
                    {"threads", threads},
                    {"seconds", runs[1].seconds},
                    {"speed_ratio", runs[0].seconds / runs[1].seconds}});
  }
  print_results(call, rows);
}

std::string phase_name(std::string_view stage) {
  if (stage.find("sweep") != std::string_view::npos) return "sweeps";
  if (stage == "done") return "results";
  if (stage.starts_with("mode ")) return "singular vectors";
  return std::string(stage);
}

// Splits a profile by the stages that the library reports.
class Phases {
 public:
  explicit Phases(ThreadProfile& profile) : profile_(profile) { profile.start_again(); }

  void enter(std::string_view stage) {
    const std::string name = phase_name(stage);
    if (name == phases_.back().first) return;
    phases_.back().second.add(profile_.take());
    phases_.emplace_back(name, ThreadProfile::Times{});
  }

  void add_rows(const std::string& job, Json& rows) {
    // Phases with a smaller share of the total time are left out.
    constexpr double kLeastShare = 0.01;
    // This ends the last real phase, and appends one for the sum of all.
    enter("all");
    ThreadProfile::Times& sum = phases_.back().second;
    for (const auto& [name, times] : std::span(phases_).first(phases_.size() - 1)) sum.add(times);
    for (const auto& [name, times] : phases_) {
      if (times.total < kLeastShare * sum.total) continue;
      rows.push_back(
          {{"job", job},
           {"phase", name},
           {"seconds", times.total},
           {"serial_share", times.serial / times.total},
           {"largest_over_mean",
            times.mean_parts > 0 ? Json(times.largest_parts / times.mean_parts) : Json()},
           {"most_speed_up", times.total / times.critical_path}});
    }
  }

 private:
  ThreadProfile& profile_;
  std::vector<std::pair<std::string, ThreadProfile::Times>> phases_{{"reading", {}}};
};

void run_parts(const Call& call) {
  Json rows = Json::array();
  for (const Job& job : jobs_of(call)) {
    ThreadProfile profile(call.integer("cut-for").value_or(64));
    DecomposeOptions options{.method = job.method, .ranks = {job.rank}};
    if (job.sweeps > 0) options.stopping = {.tolerance = 0, .max_sweeps = job.sweeps};
    const Count repeats = call.integer("repeats").value_or(3);
    for (Count round = 1; round <= repeats; ++round) {
      Phases phases(profile);
      const Dataset data = read_dataset(call.operands()[0], {}, {.threads = 1}).value;
      phases.enter("start");
      const Result<Model> model =
          decompose(data, options, {.threads = 1, .on_progress = [&](const Progress& progress) {
                                      phases.enter(progress.stage);
                                    }});
      // The profile keeps each part's shortest time so far, so only the last round is reported.
      if (round == repeats) phases.add_rows(job.name(), rows);
    }
  }
  print_results(call, rows);
}

Option method_option() { return {"method", "M", "only the jobs of this one"}; }

}  // namespace

Command scaling_benchmark() {
  return {.name = "scaling",
          .usage = "INPUT",
          .summary = "Time each method on all threads, beside one thread",
          .groups = {{"Options", {method_option(), repeats_option(3)}}},
          .examples = {"artigo.tns --threads 16"},
          .run = run_scaling};
}

Command parts_benchmark() {
  return {
      .name = "parts",
      .usage = "INPUT",
      .summary = "Cut each method's work for many threads, and time the parts one by one",
      .groups = {{"Options",
                  {method_option(),
                   {"cut-for", "N", "threads (default: 64)"},
                   {"repeats", "N", "runs, of which each part's shortest counts (default: 3)"}}}},
      .examples = {"artigo.tns"},
      .run = run_parts};
}

}  // namespace cubesvd::app
