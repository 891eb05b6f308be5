#include "tensor/key_sort.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

#include "base/parallel.hpp"
#include "cubesvd/base/random.hpp"

// A sample sort: one pass deals the keys into buckets that fit a core's cache, and each bucket then
// gets a radix sort. A sample makes the buckets about equal, unless many keys are very close.
namespace cubesvd {
namespace {

// Maps keys to buckets through a histogram of a random sample. The sample's range is split into
// bins of equal width, and a bucket is a run of consecutive bins. The first and the last bin catch
// the keys below and above that range.
class Buckets {
 public:
  Buckets(Count size, const KeyWriter& write_keys, unsigned ignored_bits) {
    constexpr Count kBucketSize = 4096;
    constexpr Count kMostBuckets = 2048;
    constexpr Count kSamplesPerBucket = 8;
    constexpr Count kMostBinsPerSample = 8;
    constexpr Count kLeastSamplesPerThread = 256;
    std::vector<Count> sample(std::min(size / kBucketSize, kMostBuckets) * kSamplesPerBucket);
    if (sample.empty()) return;
    parallel_for(
        sample.size(),
        [&](Count i) {
          write_keys(Random(i).below(size), {&sample[i], 1});
        },
        kLeastSamplesPerThread);
    const auto [least, greatest] = std::ranges::minmax(sample);
    least_ = least >> ignored_bits << ignored_bits;
    shift_ = ignored_bits;
    while (((greatest - least_) >> shift_) > kMostBinsPerSample * sample.size()) ++shift_;
    const Count inner_bins = ((greatest - least_) >> shift_) + 1;
    // The table first counts the samples in each bin. Each count is then replaced by the bin's
    // bucket.
    bucket_of_bin_.assign(inner_bins + 2, 0);
    for (const Count key : sample) ++bucket_of_bin_[bin_of(key)];
    Count filled = 0;
    for (std::uint16_t& item : bucket_of_bin_) {
      const Count samples = item;
      // Start a new bucket rather than overfill one, so a bin that fills a bucket gets its own.
      if (filled > 0 && filled + samples > kSamplesPerBucket) {
        ++count_;
        filled = 0;
      }
      filled += samples;
      item = static_cast<std::uint16_t>(count_ - 1);
    }
  }

  [[nodiscard]] Count count() const { return count_; }

  void find(std::span<const Count> keys, std::uint16_t* buckets) const {
    for (const Count key : keys) *buckets++ = bucket_of_bin_[bin_of(key)];
  }

 private:
  [[nodiscard]] Count bin_of(Count key) const {
    return key < least_ ? 0 : std::min((key - least_) >> shift_, bucket_of_bin_.size() - 2) + 1;
  }

  Count least_ = 0;
  // A bin is 2^shift_ keys wide.
  unsigned shift_ = 0;
  Count count_ = 1;
  std::vector<std::uint16_t> bucket_of_bin_{0, 0};
};

// Radix-sorts one bucket. Each key is packed into a 64-bit word, with the key in the high bits and
// its place in the bucket in the low bits. Only the words move during the passes. The keys and
// positions are permuted afterwards, by the places in the sorted words.
class BucketSorter {
 public:
  void sort(std::span<Count> keys, std::span<Count> positions, unsigned ignored_bits) {
    if (std::ranges::is_sorted(keys, {}, [=](Count key) { return key >> ignored_bits; })) return;
    Count least = ~Count{0};
    Count greatest = 0;
    for (const Count key : keys) {
      least = std::min(least, key >> ignored_bits);
      greatest = std::max(greatest, key >> ignored_bits);
    }
    const auto width = static_cast<unsigned>(std::bit_width(greatest - least));
    const auto place_bits = static_cast<unsigned>(std::bit_width(keys.size()));
    const Count place_mask = (Count{1} << place_bits) - 1;
    words_.resize(keys.size());
    spare_.resize(keys.size());
    // A key that does not fit beside the place takes several rounds, low bits first. This is rare.
    for (unsigned done = 0; done < width; done += 64 - place_bits) {
      for (Count i = 0; i < keys.size(); ++i) {
        const Count relative_key = (keys[i] >> ignored_bits) - least;
        words_[i] = ((relative_key >> done) << place_bits) | i;
      }
      sort_words(place_bits, std::min(width - done, 64 - place_bits));
      for (const std::span<Count> items : {keys, positions}) {
        std::ranges::copy(items, spare_.begin());
        std::ranges::transform(
            words_, items.begin(),
            [old = spare_.data(), place_mask](Count word) { return old[word & place_mask]; });
      }
    }
  }

 private:
  // A least-significant-digit radix sort by the `width` bits above the lowest `shift` bits.
  void sort_words(unsigned shift, unsigned width) {
    // A bucket has about 2^(shift - 1) words. More counters than words would waste time.
    const unsigned most_bits = std::clamp(shift - 1, 4U, 11U);
    const unsigned passes = (width + most_bits - 1) / most_bits;
    const unsigned bits = (width + passes - 1) / passes;
    const Count mask = (Count{1} << bits) - 1;
    for (const unsigned end = shift + width; shift < end; shift += bits) {
      next_.assign(mask + 1, 0);
      Count* next = next_.data();
      for (const Count word : words_) ++next[(word >> shift) & mask];
      std::exclusive_scan(next, next + mask + 1, next, Count{0});
      Count* sorted = spare_.data();
      for (const Count word : words_) {
        const Count place = next[(word >> shift) & mask]++;
        sorted[place] = word;
      }
      words_.swap(spare_);
    }
  }

  Buffer<Count> words_;
  Buffer<Count> spare_;
  std::vector<Count> next_;
};

// Calls `visit(position, key, bucket)` for each position of `range`.
template <class Visit>
void for_each_key(Range range, const KeyWriter& write_keys, const Buckets& buckets, Visit visit) {
  constexpr Count kBlock = 1024;
  std::array<Count, kBlock> keys{};
  std::array<std::uint16_t, kBlock> found{};
  for (Count first = range.begin; first < range.end; first += kBlock) {
    const Count count = std::min(kBlock, range.end - first);
    write_keys(first, {keys.data(), count});
    buckets.find({keys.data(), count}, found.data());
    for (Count i = 0; i < count; ++i) visit(first + i, keys[i], found[i]);
  }
}

}  // namespace

KeyOrder sort_by_keys(Count size, const KeyWriter& write_keys, unsigned ignored_bits) {
  const Buckets buckets(size, write_keys, ignored_bits);
  const Count parts = part_count(size);
  // For each part and bucket: first a count, then where the next key goes.
  std::vector next(parts, std::vector<Count>(buckets.count(), 0));
  for_each_part(parts, [&](Count part) {
    for_each_key(piece(size, part, parts), write_keys, buckets,
                 [own = next[part].data()](Count, Count, Count bucket) { ++own[bucket]; });
  });
  std::vector<Count> starts{0};
  for (Count bucket = 0, placed = 0; bucket < buckets.count(); ++bucket) {
    for (std::vector<Count>& own : next) {
      const Count count = own[bucket];
      own[bucket] = placed;
      placed += count;
    }
    starts.push_back(placed);
  }

  KeyOrder order{Buffer<Count>(size + 1), Buffer<Count>(size)};
  order.keys.pop_back();  // Leaves the spare capacity that KeyOrder promises.
  for_each_part(parts, [&](Count part) {
    for_each_key(piece(size, part, parts), write_keys, buckets,
                 [own = next[part].data(), keys = order.keys.data(),
                  positions = order.positions.data()](Count position, Count key, Count bucket) {
                   const Count place = own[bucket]++;
                   keys[place] = key;
                   positions[place] = position;
                 });
  });
  // Each part sorts the buckets that start within its range of positions.
  for_each_part(parts, [&](Count part) {
    BucketSorter sorter;
    const Range own = piece(size, part, parts);
    for (auto start = std::ranges::lower_bound(starts, own.begin); *start < own.end; ++start) {
      const Range bucket{start[0], start[1]};
      sorter.sort(bucket.of(order.keys), bucket.of(order.positions), ignored_bits);
    }
  });
  return order;
}

}  // namespace cubesvd
