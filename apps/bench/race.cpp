#include "race.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cubesvd/base/error.hpp"
#include "cubesvd/reports/text_table.hpp"

namespace cubesvd::app {
namespace {

std::string cell_text(const Json& cell) {
  if (cell.is_string()) return cell.get<std::string>();
  if (cell.is_null()) return "-";
  if (!cell.is_number_float()) return cell.dump();
  const auto value = cell.get<double>();
  return value >= 1000 ? fmt::format("{:.0f}", value) : fmt::format("{:.4g}", value);
}

}  // namespace

Option repeats_option(Count usual) {
  return {"repeats", "N",
          fmt::format("runs of each job, of which the median counts (default: {})", usual)};
}

Finished run_once(const CommandLine& command, const std::vector<std::string>& environment) {
  Finished run = Process(command, environment).wait();
  if (run.status != 0)
    throw Error(fmt::format("`{}` failed: {}", fmt::join(command, " "), run.err));
  return run;
}

std::vector<Finished> race(const Call& call, const std::vector<CommandLine>& runners,
                           Count usual_repeats) {
  const Count repeats = call.integer("repeats").value_or(usual_repeats);
  const std::string threads = fmt::to_string(call.context().thread_count());
  std::vector<std::vector<Finished>> runs(runners.size());
  for (Count round = 0; round < repeats; ++round) {
    call.context().checkpoint("running", static_cast<double>(round) / static_cast<double>(repeats));
    for (Count i = 0; i < runners.size(); ++i) {
      runs[i].push_back(
          run_once(runners[i], {"OMP_NUM_THREADS=" + threads, "OPENBLAS_NUM_THREADS=" + threads}));
    }
  }
  std::vector<Finished> medians;
  for (auto& all : runs) {
    std::ranges::sort(all, {}, &Finished::seconds);
    medians.push_back(all[all.size() / 2]);
  }
  return medians;
}

CommandLine decompose_line(const std::string& input, const std::string& method, Index rank,
                           const CommandLine& options) {
  CommandLine line{sibling_program("cubesvd"), "decompose", input, "--json", "--method", method};
  line.insert(line.end(), {"--rank", fmt::to_string(rank)});
  line.insert(line.end(), options.begin(), options.end());
  return line;
}

double last_number_after(std::string_view lead, const Finished& peer) {
  const Count at = peer.out.rfind(lead);
  if (at == std::string::npos) throw Error(fmt::format("the peer printed no \"{}\"", lead));
  return std::stod(peer.out.substr(at + lead.size()));
}

Json comparison(const Finished& ours, double fit, const Finished& peer, double peer_fit) {
  return {{"seconds", ours.seconds},
          {"MiB", mebibytes(ours.peak_bytes)},
          {"fit", fit},
          {"peer_seconds", peer.seconds},
          {"peer_MiB", mebibytes(peer.peak_bytes)},
          {"peer_fit", peer_fit},
          {"speed_ratio", peer.seconds / ours.seconds},
          {"memory_ratio", ours.peak_bytes / peer.peak_bytes}};
}

void print_results(const Call& call, const Json& rows) {
  if (call.has("json")) return print_json({{"results", rows}});
  TextTable table("lr");
  std::vector<std::string> keys;
  for (const auto& cell : rows.at(0).items()) keys.push_back(cell.key());
  table.add(keys);
  for (const Json& row : rows) {
    std::vector<std::string> cells(keys.size());
    std::ranges::transform(keys, cells.begin(),
                           [&](const auto& key) { return cell_text(row.value(key, Json())); });
    table.add(cells);
  }
  table.write(print);
}

const SparseTensor& taggings_of(const Model& model) {
  if (!model.engine || !model.holds_taggings())
    throw InvalidArgument("the model must come from `cubesvd train` on taggings");
  return *model.engine->table().rows.cells;
}

}  // namespace cubesvd::app
