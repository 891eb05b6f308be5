#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cubesvd/base/types.hpp"
#include "cubesvd/data/label_table.hpp"
#include "cubesvd/data/time_unit.hpp"
#include "cubesvd/data/words.hpp"

namespace cubesvd {

/// What a mode is called, and how its labels are compared.
struct ModeSpec {
  std::string name;
  /// "Jazz" and "jazz" are one label.
  bool ignores_case = false;
  /// Set if the labels are words of free text.
  std::optional<WordRules> words;
  /// Set if the labels are periods of time.
  std::optional<TimeUnit> period;

  /// Equal for all spellings of one label.
  [[nodiscard]] std::string key(std::string_view label) const;

  bool operator==(const ModeSpec&) const = default;
};

/// What is known of each label beyond its text. Each list is empty, or has one item per label.
struct LabelDetails {
  /// Display names. A label without one has an empty text.
  std::vector<std::string> names;
  /// What tf-idf multiplied each label's entries by.
  std::vector<double> weights;

  /// What standardising took from each label's slice, and then divided it by.
  std::vector<double> means;
  std::vector<double> deviations;

  bool operator==(const LabelDetails&) const = default;
};

/// The labels of one mode: label i stands for index i.
class Vocabulary {
 public:
  /// @throws DataError if two labels are spellings of one, or `details` are of another length.
  Vocabulary(ModeSpec spec, std::vector<std::string> labels, LabelDetails details = {});
  /// The vocabulary of a file without labels: `mode` is called "mode1" if it is 0.
  [[nodiscard]] static Vocabulary of_numbers(Mode mode, std::span<const std::uint64_t> numbers);
  /// The labels 1 to `size`.
  [[nodiscard]] static Vocabulary counting(Mode mode, Index size);

  [[nodiscard]] const ModeSpec& spec() const { return spec_; }
  [[nodiscard]] const std::string& name() const { return spec_.name; }
  [[nodiscard]] Index size() const { return keys_.size(); }
  [[nodiscard]] const std::vector<std::string>& labels() const { return labels_; }
  [[nodiscard]] const std::string& label(Index i) const { return labels_.at(i); }
  [[nodiscard]] const LabelDetails& details() const { return details_; }
  /// For people: the display name, or else the label. A name that could mean another label too
  /// has its own in brackets, so `find` always leads back to `i`.
  [[nodiscard]] const std::string& shown(Index i) const { return all_shown().at(i); }
  [[nodiscard]] const std::vector<std::string>& all_shown() const {
    return shown_.empty() ? labels_ : shown_;
  }

  /// The index of a label as data would spell it.
  [[nodiscard]] std::optional<Index> find_label(std::string_view label) const;
  /// The index of a label or of a display name, as a person might type it.
  [[nodiscard]] std::optional<Index> find(std::string_view label) const;
  /// The index of a display name, as it is given or as it is shown.
  /// @param must_be_unique if false, a name that several labels have finds the first.
  [[nodiscard]] std::optional<Index> find_name(std::string_view name,
                                               bool must_be_unique = true) const;
  /// The labels that have this display name, if there are several.
  [[nodiscard]] std::vector<Index> sharing_name(std::string_view name) const;
  /// @throws DataError, with the nearest spellings, if there is no such label.
  [[nodiscard]] Index at(std::string_view label) const;
  /// Says that `label` is unknown, and asks "did you mean" if some labels are spelled nearly so.
  /// @param suggests whether to look for those, which takes a pass over all labels.
  /// @param may_suggest which of them it may name, if not all.
  [[nodiscard]] std::string describe_unknown(
      std::string_view label, bool suggests = true,
      const std::function<bool(Index)>& may_suggest = {}) const;
  /// A notice if `label` is both a label and the display name of another.
  [[nodiscard]] std::optional<std::string> describe_doubt(std::string_view label) const;

  /// For each label, whether it is shown with this start, in any letter case. The first call sorts
  /// the labels.
  [[nodiscard]] std::vector<bool> starting_with(std::string_view prefix) const;

  /// The same labels with other details.
  [[nodiscard]] Vocabulary with_details(LabelDetails details) const {
    return {spec_, labels_, std::move(details)};
  }

  /// The labels at these indices, in this order.
  [[nodiscard]] Vocabulary subset(std::span<const Index> indices) const;

  bool operator==(const Vocabulary& other) const {
    return spec_ == other.spec_ && labels_ == other.labels_ && details_ == other.details_;
  }

 private:
  /// Other texts that lead to labels. The first to claim a text keeps it.
  struct Aliases {
    void add(std::string_view key, Index index);
    [[nodiscard]] std::optional<Index> find(std::string_view key) const;

    LabelTable keys;
    std::vector<Index> indices;
  };

  [[nodiscard]] std::string plain_key(std::string_view label) const;
  void index_names();

  ModeSpec spec_;
  std::vector<std::string> labels_;
  LabelDetails details_;
  LabelTable keys_;
  /// Stems are aliases and not keys, so that a model still opens after the stemmer has changed.
  Aliases stems_;
  std::vector<std::string> shown_;
  Aliases by_shown_;
  Aliases by_name_;
  LabelTable shared_names_;
  /// For each of those, the labels that have it.
  std::vector<std::vector<Index>> namesakes_;
  struct Alphabet;
  std::shared_ptr<Alphabet> alphabet_;
};

/// What a label in folded case must start with, to start with `prefix`.
[[nodiscard]] std::string folded_prefix(std::string_view prefix);

using Vocabularies = std::vector<Vocabulary>;

[[nodiscard]] Shape shape_of(const Vocabularies& modes);
[[nodiscard]] std::vector<std::string> names_of(const Vocabularies& modes);

/// Modes of the same names with the labels 1, 2, …, such as for components or groups.
[[nodiscard]] Vocabularies numbered_like(const Vocabularies& modes, const Shape& sizes);

/// The mode with this name, in any case, or with this number from 1.
/// @throws InvalidArgument if there is none.
[[nodiscard]] Mode find_mode(const Vocabularies& modes, std::string_view name);

}  // namespace cubesvd
