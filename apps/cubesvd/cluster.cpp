#include <fmt/format.h>

#include <algorithm>

#include "commands.hpp"
#include "common/input.hpp"
#include "common/output.hpp"
#include "common/summary.hpp"
#include "common/text_table.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/data/filters.hpp"
#include "cubesvd/decomp/cocluster.hpp"
#include "cubesvd/io/csv.hpp"
#include "cubesvd/io/read.hpp"

namespace cubesvd::app {
namespace {

std::vector<std::vector<Index>> members_of(const Coclustering& clustering, Mode mode) {
  std::vector<std::vector<Index>> members(clustering.blocks.shape()[mode]);
  for (Index i = 0; const Index group : clustering.groups[mode]) members[group].push_back(i++);
  return members;
}

Json groups_json(const Vocabularies& modes, const Coclustering& clustering) {
  Json all;
  for (Mode mode = 0; mode < modes.size(); ++mode) {
    Json groups(clustering.blocks.shape()[mode], Json::array());
    for (Index i = 0; const Index group : clustering.groups[mode])
      groups[group].push_back(modes[mode].shown(i++));
    all.push_back(std::move(groups));
  }
  return all;
}

void print_groups(const Vocabularies& modes, const Coclustering& clustering, Count listed) {
  print(fmt::format("{} groups keep {:.4g} of {:.4g} bits of mutual information\n",
                    fmt::join(clustering.blocks.shape(), " x "), clustering.information_kept,
                    clustering.information));
  for (Mode mode = 0; mode < modes.size(); ++mode) {
    TextTable table("rrl");
    table.add({modes[mode].name(), "size", "heaviest labels"});
    for (Count number = 0; std::vector<Index> & members : members_of(clustering, mode)) {
      std::ranges::stable_sort(members, std::greater{},
                               [&](Index i) { return clustering.totals[mode][i]; });
      std::vector<std::string> labels;
      for (const Index i : std::span(members).first(std::min(listed, members.size())))
        labels.push_back(modes[mode].shown(i));
      table.add({fmt::to_string(++number), fmt::to_string(members.size()),
                 fmt::format("{}", fmt::join(labels, ", "))});
    }
    print("\n");
    table.print();
  }
}

void write_members(const Sink& sink, const Vocabularies& modes, const Coclustering& clustering) {
  sink("mode,label,group\n");
  for (Mode mode = 0; mode < modes.size(); ++mode) {
    for (Index i = 0; const Index group : clustering.groups[mode])
      sink(fmt::format("{},{},{}\n", csv_field(modes[mode].name()),
                       csv_field(modes[mode].shown(i++)), group + 1));
  }
}

void write_files(const Call& call, const Vocabularies& modes, const Coclustering& clustering) {
  const auto write_tensor = [&](const std::string& path, const Dataset& data) {
    const Format format = format_by_name(path);
    write_data(call, data, path, format == Format::automatic ? Format::table : format);
  };
  if (const auto path = call.text("output"))
    write_tensor(*path, {numbered_like(modes, clustering.blocks.shape()), clustering.blocks});
  if (const auto path = call.text("approximation"))
    write_tensor(*path, {modes, reconstruct(clustering, call.context())});
  if (const auto path = call.text("members"))
    write_output(*path, [&](const Sink& sink) { write_members(sink, modes, clustering); });
}

void run_cluster(const Call& call) {
  constexpr Count kMost = 1'000'000;
  std::ignore = call.required("groups");
  CoclusterOptions options{.groups = call.sizes("groups"), .seed = call.seed()};
  options.max_sweeps =
      static_cast<int>(call.integer("iterations", 1, kMost).value_or(options.max_sweeps));
  if (const auto starts = call.integer("restarts", 1, kMost))
    options.restarts = static_cast<int>(*starts);
  const Count listed = call.integer("count").value_or(8);
  bool writes_to_output = false;
  for (const char* option : {"output", "approximation", "members"}) {
    if (const auto path = call.text(option)) check_output(call, *path);
    writes_to_output = writes_to_output || call.text(option) == "-";
  }
  const Dataset data = as_sparse(read_input(call), call.context());
  if (data.is_partial())
    throw InvalidArgument("co-clustering cannot ignore missing cells; pass --missing zero");
  const auto [clustering, report] = cocluster(data.sparse(), options, call.context());
  call.notify(report.notices);
  write_files(call, data.modes(), clustering);
  if (writes_to_output) return;
  if (!call.has("json")) return print_groups(data.modes(), clustering, listed);
  Json json = summary_json(data);
  json.update({{"groups", groups_json(data.modes(), clustering)},
               {"information", clustering.information},
               {"information_kept", clustering.information_kept},
               {"converged", report.converged()},
               {"iterations", report.iterations}});
  print_json(json);
}

}  // namespace

Command cluster_command() {
  return {.name = "cluster",
          .usage = "INPUT... --groups K[,K...] [-o FILE]",
          .summary = "Group the labels of all modes at once, keeping the most information",
          .most_operands = Command::kAny,
          .groups =
              {{"Options",
                {{"groups", "K,...", "groups per mode: one number for all, or one each"},
                 {"output,o", "FILE",
                  "write the smaller tensor, with a cell for each block, in any format of convert"},
                 {"members", "FILE", "write each label's group as CSV"},
                 {"approximation", "FILE", "write the whole tensor as the groups explain it"},
                 {"restarts", "N", "random starts (default: 20 for up to 100,000 entries, else 2)"},
                 {"iterations", "N", "the most sweeps (default: 100)"},
                 {"count,n", "N", "labels to list per group (default: 8)"}}},
               input_option_group()},
          .examples = {"tags.csv --groups 10",
                       "tags.csv --groups 50,100,100 -o small.tns --members groups.csv"},
          .run = run_cluster};
}

}  // namespace cubesvd::app
