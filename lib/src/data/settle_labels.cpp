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

// The 8 bytes from `first` on, as a number that sorts as they do.
Count sortable_bytes(std::string_view text, Count first) {
  Count bytes = 0;
  for (Count i = first; i < first + sizeof bytes; ++i)
    bytes = bytes << 8U | (i < text.size() ? static_cast<unsigned char>(text[i]) : 0U);
  return bytes;
}

// A radix sort, 8 bytes at a time, until few labels are left that start alike.
void sort_by_text(std::span<Index> labels, const LabelTable& texts, Count first = 0) {
  constexpr Count kFew = 64;
  constexpr Count kDeepest = 128;
  if (labels.size() < kFew || first >= kDeepest) {
    std::ranges::sort(labels, {}, [&](Index label) { return texts[label]; });
    return;
  }
  const KeyOrder sorted = sort_by_keys(labels.size(), [&](Count i, std::span<Count> keys) {
    for (Count& key : keys) key = sortable_bytes(texts[labels[i++]], first);
  });
  std::ranges::copy(gather<Index>(labels, sorted.positions), labels.begin());
  for_each_range(
      labels.size(),
      [&](Range range) {
        for (Count start = range.begin, end = 0; start < range.end; start = end) {
          for (end = start + 1; end < labels.size() && sorted.keys[end] == sorted.keys[start];)
            ++end;
          if (start == 0 || sorted.keys[start - 1] != sorted.keys[start])
            sort_by_text(labels.subspan(start, end - start), texts, first + sizeof(Count));
        }
      },
      1024);
}

// Numbers first and by value, so that years and wavelengths come in their own order.
void sort_naturally(std::vector<Index>& order, const ModeSpec& spec, const LabelTable& keys) {
  std::vector<double> numbers(keys.size());
  parallel_for(
      keys.size(),
      [&](Count i) { numbers[i] = to_number(keys[static_cast<Index>(i)]).value_or(NAN); }, 1024);
  for (double place = 0;
       const std::string_view name : period_names(spec.period.value_or(TimeUnit::day))) {
    if (const auto key = keys.find(spec.key(name))) numbers[*key] = ++place;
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

// The texts of `table` after `change`, and the number that each has among them. Those without a use
// are left out. There is no new table if it would be the same.
struct Respelled {
  std::optional<LabelTable> changed;
  std::vector<Index> numbers;
};

template <class Change>
Respelled respell(const LabelTable& table, std::span<const Count> uses, const Change& change) {
  Respelled result{.numbers = std::vector<Index>(table.size())};
  std::iota(result.numbers.begin(), result.numbers.end(), 0);
  if (parallel_all(table.size(), [&](Count i) {
        return uses[i] > 0 && change(table[static_cast<Index>(i)]) == table[static_cast<Index>(i)];
      }))
    return result;
  LabelTable& changed = result.changed.emplace();
  for (Index i = 0; i < table.size(); ++i)
    result.numbers[i] = uses[i] > 0 ? changed.intern(change(table[i])) : 0;
  return result;
}

}  // namespace

Vocabulary settle_labels(ModeSpec spec, const LabelTable& spellings, std::span<Index> indices,
                         bool keeps_order) {
  const std::vector<Count> spelling_uses = count_uses(indices, spellings.size());
  auto [normalized, renumbered] = respell(spellings, spelling_uses, normalize_label);
  const LabelTable& forms = normalized ? *normalized : spellings;
  std::vector<Count> uses(forms.size(), 0);
  for (Index i = 0; i < spellings.size(); ++i) uses[renumbered[i]] += spelling_uses[i];

  const auto [folded, key_of] =
      respell(forms, uses, [&](std::string_view form) { return spec.key(form); });
  const LabelTable& keys = folded ? *folded : forms;
  std::vector<Index> usual_form;
  for (Index form = 0; form < forms.size(); ++form) {
    if (key_of[form] == usual_form.size()) usual_form.push_back(form);
    Index& usual = usual_form[key_of[form]];
    // On a tie the later in byte order wins, which is the one in lower case.
    if (usual != form && std::pair(uses[form], forms[form]) > std::pair(uses[usual], forms[usual]))
      usual = form;
  }

  std::vector<Index> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  if (!keeps_order) sort_naturally(order, spec, keys);
  std::vector<std::string> labels(keys.size());
  std::vector<Index> place(keys.size());
  parallel_for(
      order.size(),
      [&](Count i) {
        place[order[i]] = static_cast<Index>(i);
        labels[i] = forms[usual_form[order[i]]];
      },
      1024);
  for (Index& index : renumbered) index = place[key_of[index]];
  parallel_for(indices.size(), [indices, numbers = renumbered.data()](Count i) {
    indices[i] = numbers[indices[i]];
  });
  return {std::move(spec), std::move(labels)};
}

}  // namespace cubesvd
