#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cubesvd/data/text.hpp"
#include "cubesvd/reports/text_table.hpp"
#include "reports/summary.hpp"

namespace cubesvd {
namespace {

std::vector<std::vector<Index>> members_of(const Coclustering& clustering, Mode mode) {
  std::vector<std::vector<Index>> members(clustering.blocks.shape()[mode]);
  const auto& group_of = clustering.groups[mode];
  for (Index i = 0; i < group_of.size(); ++i) members[group_of[i]].push_back(i);
  return members;
}

Json groups_json(const Vocabularies& modes, const Coclustering& clustering) {
  Json all;
  for (Mode mode = 0; mode < modes.size(); ++mode) {
    Json groups(clustering.blocks.shape()[mode], Json::array());
    const auto& group_of = clustering.groups[mode];
    for (Index i = 0; i < group_of.size(); ++i) groups[group_of[i]].push_back(modes[mode].shown(i));
    all.push_back(std::move(groups));
  }
  return all;
}

std::string agreement_line(const Vocabularies& modes, const std::vector<double>& agreement) {
  if (agreement.empty()) return "there was one random start, and others may find other groups";
  std::vector<std::string> each;
  for (Mode mode = 0; mode < modes.size(); ++mode)
    each.push_back(fmt::format("{} {:.2f}", modes[mode].name(), agreement[mode]));
  return fmt::format("{} (adjusted Rand index, 1 at best: {})",
                     describe_agreement(std::ranges::min(agreement), "groups"),
                     fmt::join(each, ", "));
}

}  // namespace

void write_json(const Sink& sink, const Result<Clusters>& result) {
  const auto& [clusters, report] = result;
  Json json = tensor_json(clusters.modes, clusters.entries, clusters.norm);
  json.update({{"groups", groups_json(clusters.modes, clusters.clustering)},
               {"information", clusters.clustering.information},
               {"information_kept", clusters.clustering.information_kept},
               {"start_agreement", clusters.clustering.start_agreement},
               {"converged", report.converged()},
               {"iterations", report.iterations}});
  write_line(sink, json);
}

void write_text(const Sink& sink, const Result<Clusters>& result) {
  const Vocabularies& modes = result.value.modes;
  const Coclustering& clustering = result.value.clustering;
  sink(fmt::format("{} groups keep {:.4g} of {:.4g} bits of {}\n",
                   fmt::join(clustering.blocks.shape(), " x "), clustering.information_kept,
                   clustering.information,
                   modes.size() == 2 ? "mutual information" : "total correlation"));
  sink(printable(agreement_line(modes, clustering.start_agreement)) + "\n");
  for (Mode mode = 0; mode < modes.size(); ++mode) {
    TextTable table("rrl");
    table.add({modes[mode].name(), "size", "heaviest labels"});
    std::vector<std::vector<Index>> groups = members_of(clustering, mode);
    for (Count group = 0; group < groups.size(); ++group) {
      std::vector<Index>& members = groups[group];
      std::ranges::stable_sort(members, std::greater{},
                               [&](Index i) { return clustering.totals[mode][i]; });
      std::vector<std::string> labels;
      for (const Index i : std::span(members).first(std::min(result.value.listed, members.size())))
        labels.push_back(modes[mode].shown(i));
      table.add({fmt::to_string(group + 1), fmt::to_string(members.size()),
                 fmt::format("{}", fmt::join(labels, ", "))});
    }
    sink("\n");
    table.write(sink);
  }
}

}  // namespace cubesvd
