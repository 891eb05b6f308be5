#include <fmt/format.h>

#include "benchmarks.hpp"
#include "race.hpp"

namespace cubesvd::app {
namespace {

void run_mpi(const Call& call) {
  const ScratchFolder scratch;
  const std::string file = scratch / "x.tns";
  const auto processes = static_cast<int>(call.integer("processes", 1, 1024).value_or(4));
  run_once({sibling_program("cubesvd"), "generate", "--entries",
            fmt::to_string(call.integer("entries").value_or(17'000'000)), "-o", file});
  Json rows = Json::array();
  for (const std::string method : {"hosvd", "hooi", "cp"}) {
    CommandLine serial = decompose_line(file, method, 10);
    if (method != "hosvd") serial.insert(serial.end(), {"--iterations", "5"});
    CommandLine distributed = local_mpirun(processes);
    distributed.push_back(sibling_program("cubesvd-mpi"));
    distributed.insert(distributed.end(), serial.begin() + 1, serial.end());
    // The peak memory reported for mpirun is the maximum over mpirun and its children.
    const std::vector<Finished> runs = race(call, {distributed, serial}, 1);
    const double fit = Json::parse(runs[0].out).at("fit");
    rows.push_back({{"method", method},
                    {"seconds", runs[0].seconds},
                    {"largest_process_MiB", mebibytes(runs[0].peak_bytes)},
                    {"serial_seconds", runs[1].seconds},
                    {"serial_MiB", mebibytes(runs[1].peak_bytes)},
                    {"memory_ratio", runs[0].peak_bytes / runs[1].peak_bytes},
                    {"fit_difference", fit - Json::parse(runs[1].out).at("fit").get<double>()}});
  }
  print_results(call, rows);
}

}  // namespace

Command mpi_benchmark() {
  return {
      .name = "mpi",
      .usage = "[--processes P] [--entries N]",
      .summary =
          "Set the memory of cubesvd-mpi's processes on this machine against the serial program's",
      .least_operands = 0,
      .most_operands = 0,
      .groups = {{"Options",
                  {{"processes", "P", "default: 4"},
                   {"entries", "N", "in Artigo's dimensions (default: 17000000)"},
                   repeats_option(1)}}},
      .examples = {"--processes 4"},
      .run = run_mpi};
}

}  // namespace cubesvd::app
