#include "data/settle_labels.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cubesvd/data/text.hpp"
#include "data/calendar.hpp"
#include "tensor/entry_order.hpp"
#include "tensor/key_sort.hpp"

namespace cubesvd {
namespace {

// The fewest labels that are worth a thread.
constexpr Count kLabelsPerThread = 1024;

// The 8 bytes from `first` on, zero-padded, as a big-endian number, which sorts as the bytes do.
Count sortable_bytes(std::string_view text, Count first) {
  Count bytes = 0;
  for (Count i = first; i < first + sizeof bytes; ++i)
    bytes = bytes << 8U | (i < text.size() ? static_cast<unsigned char>(text[i]) : 0U);
  return bytes;
}

// A most-significant-digit radix sort on 8 bytes at a time, starting at byte `first`. Small groups,
// and groups with a very long common prefix, are left to a comparison sort.
void sort_by_text(std::span<Index> labels, const LabelTable& texts, Count first = 0) {
  constexpr Count kSmallestRadixGroup = 64;
  constexpr Count kLongestRadixPrefix = 128;
  if (labels.size() < kSmallestRadixGroup || first >= kLongestRadixPrefix) {
    std::ranges::sort(labels, {}, [&](Index label) { return texts[label]; });
    return;
  }
  const KeyOrder sorted = sort_by_keys(labels.size(), [&](Count begin, std::span<Count> keys) {
    for (Count i = 0; i < keys.size(); ++i)
      keys[i] = sortable_bytes(texts[labels[begin + i]], first);
  });
  std::ranges::copy(gather<Index>(labels, sorted.positions), labels.begin());
  // Sort each run of equal keys by the next 8 bytes. A run belongs to the range in which it starts.
  for_each_range(
      labels.size(),
      [&](Range range) {
        for (Count start = range.begin, end = 0; start < range.end; start = end) {
          end = start + 1;
          while (end < labels.size() && sorted.keys[end] == sorted.keys[start]) ++end;
          const bool starts_run = start == 0 || sorted.keys[start - 1] != sorted.keys[start];
          if (starts_run)
            sort_by_text(labels.subspan(start, end - start), texts, first + sizeof(Count));
        }
      },
      kLabelsPerThread);
}

// Sorts numbers first and by value, so that years or wavelengths come in their natural order. The
// other labels follow in byte order.
void sort_naturally(std::vector<Index>& order, const ModeSpec& spec, const LabelTable& keys) {
  std::vector<double> numbers(keys.size());
  parallel_for(
      keys.size(),
      [&](Count i) { numbers[i] = to_number(keys[static_cast<Index>(i)]).value_or(NAN); },
      kLabelsPerThread);
  // Number the names of weekdays or months that occur, so that they sort in calendar order.
  double place = 0;
  for (const std::string_view name : period_names(spec.period.value_or(TimeUnit::day))) {
    const auto key = keys.find(spec.key(name));
    if (!key) continue;
    ++place;
    numbers[*key] = place;
  }
  sort_by_text(order, keys);
  const auto texts =
      std::ranges::stable_partition(order, [&](Index i) { return std::isfinite(numbers[i]); });
  std::ranges::stable_sort(order.begin(), texts.begin(), {}, [&](Index i) { return numbers[i]; });
}

std::vector<Count> count_uses(std::span<const Index> indices, Index size) {
  std::vector<std::vector<Count>> uses(
      part_count(indices.size(), std::max<Count>(kUsualGrain, size)));
  for_each_part(uses.size(), [&](Count part) {
    uses[part].resize(size);
    const Range range = piece(indices.size(), part, uses.size());
    for (const Index index : range.of(indices)) ++uses[part].at(index);
  });
  parallel_for(
      size,
      [&](Count i) {
        for (Count part = 1; part < uses.size(); ++part) uses[0][i] += uses[part][i];
      },
      kUsualGrain / uses.size());
  return std::move(uses[0]);
}

struct Respelled {
  // The new texts. Not set if they are the same as the old ones.
  std::optional<LabelTable> changed;
  // For each old text, the number of its new text.
  std::vector<Index> numbers;
};

// Applies `change` to each text of `table`. Texts that become equal are merged, and texts with no
// uses are dropped.
template <class Change>
Respelled respell(const LabelTable& table, std::span<const Count> uses, const Change& change) {
  Respelled result{.numbers = std::vector<Index>(table.size())};
  std::iota(result.numbers.begin(), result.numbers.end(), 0);
  const bool is_unchanged = parallel_all(table.size(), [&](Count i) {
    const std::string_view text = table[static_cast<Index>(i)];
    return uses[i] > 0 && change(text) == text;
  });
  if (is_unchanged) return result;
  LabelTable& changed = result.changed.emplace();
  for (Index i = 0; i < table.size(); ++i)
    result.numbers[i] = uses[i] > 0 ? changed.intern(change(table[i])) : 0;
  return result;
}

}  // namespace

Vocabulary settle_labels(ModeSpec spec, const LabelTable& spellings, std::span<Index> indices,
                         bool keeps_order) {
  // Merge spellings into normalised forms, such as " Jazz" into "Jazz".
  const std::vector<Count> spelling_uses = count_uses(indices, spellings.size());
  auto [normalized, renumbered] = respell(spellings, spelling_uses, normalize_label);
  const LabelTable& forms = normalized ? *normalized : spellings;
  std::vector<Count> uses(forms.size(), 0);
  for (Index i = 0; i < spellings.size(); ++i) uses[renumbered[i]] += spelling_uses[i];

  // Merge forms into keys, such as "Jazz" and "jazz". A key's commonest form becomes its label.
  const auto [distinct_keys, key_of] =
      respell(forms, uses, [&](std::string_view form) { return spec.key(form); });
  const LabelTable& keys = distinct_keys ? *distinct_keys : forms;
  std::vector<Index> commonest_form;
  for (Index form = 0; form < forms.size(); ++form) {
    if (key_of[form] == commonest_form.size()) commonest_form.push_back(form);
    Index& commonest = commonest_form[key_of[form]];
    // On a tie the later in byte order wins, which is the one in lower case.
    if (commonest != form &&
        std::pair(uses[form], forms[form]) > std::pair(uses[commonest], forms[commonest]))
      commonest = form;
  }

  // Sort the labels, and map each spelling to the position of its label.
  std::vector<Index> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  if (!keeps_order) sort_naturally(order, spec, keys);
  std::vector<std::string> labels(keys.size());
  std::vector<Index> place(keys.size());
  parallel_for(
      order.size(),
      [&](Count i) {
        place[order[i]] = static_cast<Index>(i);
        labels[i] = forms[commonest_form[order[i]]];
      },
      kLabelsPerThread);
  for (Index& index : renumbered) index = place[key_of[index]];
  parallel_for(indices.size(), [indices, numbers = renumbered.data()](Count i) {
    indices[i] = numbers[indices[i]];
  });
  return {std::move(spec), std::move(labels)};
}

}  // namespace cubesvd
