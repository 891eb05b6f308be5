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

  /// The text by which labels are compared. All spellings of one label have the same key.
  [[nodiscard]] std::string key(std::string_view label) const;

  bool operator==(const ModeSpec&) const = default;
};

/// What is known of each label beyond its text. Each list is empty, or has one item per label.
struct LabelDetails {
  /// Display names. A label without one has an empty text.
  std::vector<std::string> names;
  /// The idf of each label, by which tf-idf multiplied the label's entries.
  std::vector<double> weights;

  /// The mean that standardising subtracted from each label's slice, and the standard deviation by
  /// which it then divided the slice.
  std::vector<double> means;
  std::vector<double> deviations;

  bool operator==(const LabelDetails&) const = default;
};

/// The labels of one mode: label i stands for index i.
class Vocabulary {
 public:
  /// @throws DataError if two labels are spellings of the same label, or if a list in `details` has
  /// the wrong length.
  Vocabulary(ModeSpec spec, std::vector<std::string> labels, LabelDetails details = {});
  /// The vocabulary of a file that has indices instead of labels. Mode 0 is named "mode1", etc.
  [[nodiscard]] static Vocabulary of_numbers(Mode mode, std::span<const std::uint64_t> numbers);
  /// The labels 1 to `size`.
  [[nodiscard]] static Vocabulary counting(Mode mode, Index size);

  [[nodiscard]] const ModeSpec& spec() const { return spec_; }
  [[nodiscard]] const std::string& name() const { return spec_.name; }
  [[nodiscard]] Index size() const { return keys_.size(); }
  [[nodiscard]] const std::vector<std::string>& labels() const { return labels_; }
  [[nodiscard]] const std::string& label(Index i) const { return labels_.at(i); }
  [[nodiscard]] const LabelDetails& details() const { return details_; }
  /// The text to show to people: the display name, or else the label. An ambiguous name is followed
  /// by its label in brackets, as in "Nirvana (234)", so that `find` always leads back to `i`.
  [[nodiscard]] const std::string& shown(Index i) const { return all_shown().at(i); }
  [[nodiscard]] const std::vector<std::string>& all_shown() const {
    return shown_.empty() ? labels_ : shown_;
  }

  /// The index of a label, as input data might spell it. Display names are not searched.
  [[nodiscard]] std::optional<Index> find_label(std::string_view label) const;
  /// The index of a label or of a display name, as a person might type it.
  [[nodiscard]] std::optional<Index> find(std::string_view label) const;
  /// The index of a display name, in its original form or as `shown` gives it.
  /// @param must_be_unique if false, a name that several labels share finds the first of them.
  [[nodiscard]] std::optional<Index> find_name(std::string_view name,
                                               bool must_be_unique = true) const;
  /// The labels that have this display name, if there are several.
  [[nodiscard]] std::vector<Index> sharing_name(std::string_view name) const;
  /// @throws DataError, with the nearest spellings, if there is no such label.
  [[nodiscard]] Index at(std::string_view label) const;
  /// Says that `label` is unknown, and asks "did you mean" if some labels are spelled nearly so.
  /// @param suggests whether to search for such labels, which takes a pass over all labels.
  /// @param may_suggest if set, only the labels that it accepts are suggested.
  [[nodiscard]] std::string describe_unknown(
      std::string_view label, bool suggests = true,
      const std::function<bool(Index)>& may_suggest = {}) const;
  /// A notice if `label` is ambiguous: it is one label, and the display name of another.
  [[nodiscard]] std::optional<std::string> describe_doubt(std::string_view label) const;

  /// For each label, whether its `shown` text starts with `prefix`, ignoring case. The first call
  /// builds a sorted index.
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
  /// A map from alternative texts to label indices. If a text is added twice, the first index
  /// stays.
  struct Aliases {
    void add(std::string_view key, Index index);
    [[nodiscard]] std::optional<Index> find(std::string_view key) const;

    LabelTable keys;
    std::vector<Index> indices;
  };

  /// Like `ModeSpec::key`, but without stemming or the other rules for words.
  [[nodiscard]] std::string plain_key(std::string_view label) const;
  void index_names();

  ModeSpec spec_;
  std::vector<std::string> labels_;
  LabelDetails details_;
  LabelTable keys_;
  /// Stems are aliases and not keys, so that a model still opens after the stemmer has changed.
  Aliases stems_;
  /// Empty if the mode has no display names.
  std::vector<std::string> shown_;
  /// The keys of these two maps are case-folded.
  Aliases by_shown_;
  Aliases by_name_;
  /// The case-folded display names that several labels share.
  LabelTable shared_names_;
  /// For each of `shared_names_`, the labels that have that name.
  std::vector<std::vector<Index>> namesakes_;
  /// The sorted index of `starting_with`. It is built on first use, and shared between copies.
  struct Alphabet;
  std::shared_ptr<Alphabet> alphabet_;
};

/// `prefix` in the form in which to compare it with case-folded labels. Unlike `fold_case`, this
/// keeps a trailing space.
[[nodiscard]] std::string folded_prefix(std::string_view prefix);

using Vocabularies = std::vector<Vocabulary>;

[[nodiscard]] Shape shape_of(const Vocabularies& modes);
[[nodiscard]] std::vector<std::string> names_of(const Vocabularies& modes);

/// Modes of the same names with the labels 1, 2, …, such as for components or groups.
[[nodiscard]] Vocabularies numbered_like(const Vocabularies& modes, const Shape& sizes);

/// The mode with this name, in any case, or with this number from 1. Failing that, the only mode
/// with this time unit (such as "weekday") or this role (such as "tag").
/// @throws InvalidArgument if there is none.
[[nodiscard]] Mode find_mode(const Vocabularies& modes, std::string_view name);

}  // namespace cubesvd
