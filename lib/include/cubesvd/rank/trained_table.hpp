#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cubesvd/data/event_table.hpp"
#include "cubesvd/data/roles.hpp"
#include "cubesvd/data/vocabulary.hpp"
#include "cubesvd/decomp/decomposition.hpp"

// What training leaves behind, as plain data. A model file holds exactly this.
namespace cubesvd {

/// What the modes of a table stand for, as far as that matters for ranking.
struct Roles {
  /// The preset for user x item x tag, where a tagging is there or is not, and has one time.
  [[nodiscard]] static Roles of_taggings() { return {kUser, kTag, true}; }

  std::optional<Mode> users;
  /// Rows that differ only in this mode come together, like the tags of a post.
  std::optional<Mode> together;
  bool are_taggings = false;
  /// For modes a and b that name the same things, `same_labels[{a, b}]` gives the index in b of
  /// each label of a.
  std::map<std::pair<Mode, Mode>, std::vector<std::optional<Index>>> same_labels;
};

/// The rows that a model was trained on.
struct TableRows {
  /// Each value is a number of rows, and is above 0. In taggings it is 1.
  std::shared_ptr<const SparseTensor> cells;
  /// The events of those cells. Null if the rows had no times. Taggings have one event per cell.
  std::shared_ptr<const EventTable> events;
  Roles roles;

  /// The cells for which `keep` is set, with their events and with the same indices.
  [[nodiscard]] TableRows select(const std::vector<bool>& keep, const Context& context = {}) const;
};

/// A learned matrix.
struct Part {
  DenseTensor values;
  /// If it is set, the first rows belong to the labels of this mode, and go when their labels go.
  std::optional<Mode> label_mode;

  bool operator==(const Part&) const = default;
};

using Parts = std::map<std::string, Part>;

/// All that was fitted to the rows.
struct Learned {
  Parts parts;
  /// The factors of a method that scores by a decomposition, or else an HO-SVD.
  std::shared_ptr<const Decomposition> decomposition;
};

/// How one mode is ranked. All but `method` is for `auto`.
struct RankerLayout {
  std::string method;
  /// The formula that picks the candidates, and whose chances the trees correct.
  std::string prior;
  /// The signals that propose candidates and supply features.
  std::vector<std::string> signals;
  /// The name of each feature, in the order in which the trees number them.
  std::vector<std::string> features;
  /// The name of the part that holds the trees.
  std::string trees;
};

struct TrainedTable {
  TableRows rows;
  Learned learned;
  /// For each mode that was trained for. Any other mode is ranked by counting.
  std::map<Mode, RankerLayout> rankers;
};

}  // namespace cubesvd
