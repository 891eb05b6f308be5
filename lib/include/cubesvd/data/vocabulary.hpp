#pragma once

#include <span>
#include <string>
#include <vector>

#include "cubesvd/data/label_table.hpp"

namespace cubesvd {

/// What a mode is called, and how its labels are compared.
struct ModeSpec {
  std::string name;
  /// "Jazz" and "jazz" are one label.
  bool ignores_case = false;

  /// Equal for all spellings of one label.
  [[nodiscard]] std::string key(std::string_view label) const;
  bool operator==(const ModeSpec&) const = default;
};

/// The labels of one mode: label i stands for index i.
class Vocabulary {
 public:
  /// @throws DataError if two labels are spellings of one.
  Vocabulary(ModeSpec spec, std::vector<std::string> labels);

  /// The vocabulary of a file without labels: `mode` is called "mode1" if it is 0.
  [[nodiscard]] static Vocabulary of_numbers(Mode mode, std::span<const std::uint64_t> numbers);

  [[nodiscard]] const ModeSpec& spec() const { return spec_; }
  [[nodiscard]] const std::string& name() const { return spec_.name; }
  [[nodiscard]] Index size() const { return keys_.size(); }
  [[nodiscard]] const std::vector<std::string>& labels() const { return labels_; }
  [[nodiscard]] const std::string& label(Index i) const { return labels_.at(i); }

  /// The index of a label, as a person might type it.
  [[nodiscard]] std::optional<Index> find(std::string_view label) const;
  /// @throws DataError, with the nearest spellings, if there is no such label.
  [[nodiscard]] Index at(std::string_view label) const;
  /// Says that `label` is unknown, and asks "did you mean" if some labels are spelled nearly so.
  [[nodiscard]] std::string describe_unknown(std::string_view label) const;

  /// The labels at these indices, in this order.
  [[nodiscard]] Vocabulary subset(std::span<const Index> indices) const;

  bool operator==(const Vocabulary&) const = default;

 private:
  ModeSpec spec_;
  std::vector<std::string> labels_;
  LabelTable keys_;
};

using Vocabularies = std::vector<Vocabulary>;

[[nodiscard]] Shape shape_of(const Vocabularies& modes);
[[nodiscard]] std::vector<std::string> names_of(const Vocabularies& modes);

/// The mode with this name, in any case, or with this number from 1.
/// @throws InvalidArgument if there is none.
[[nodiscard]] Mode find_mode(const Vocabularies& modes, std::string_view name);

}  // namespace cubesvd
