#include "cubesvd/serving/served_model.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <utility>

#include "base/background_job.hpp"
#include "base/process_memory.hpp"
#include "cubesvd/store/model_file.hpp"
#include "io/files/atomic_file.hpp"
#include "model/live/write_times.hpp"
#include "model/tagging_filters.hpp"
#include "serving/digests.hpp"
#include "serving/reconcile.hpp"

namespace cubesvd {
namespace {

// Returns the result of `load`, and describes the file in `status`. Retries if the file is replaced
// meanwhile, so that both refer to the same version.
template <class Load>
auto load_described(const std::string& path, Load load, const Context& context,
                    ServingStatus& status) {
  for (;;) {
    const FileVersion version(path);
    auto loaded = load(path, context);
    status = {digest_of_file(path), version.written_seconds(), unix_time_now()};
    if (version == FileVersion(path)) return loaded;
  }
}

// Refuses to start a service that could accept a deletion but would lack the memory to erase it or
// to restart.
void require_room_to_rebuild(Count resident_without_model, const Context& context) {
  // The peak memory of a reload, as a multiple of the size of the model that serves meanwhile.
  constexpr double kPeakPerModel = 3.2;
  const auto others = static_cast<double>(resident_without_model);
  const double model = std::max(static_cast<double>(resident_memory()) - others, 0.0);
  context.require_memory(others + kPeakPerModel * model,
                         "folding in writes, erasing and reloading this model");
}

}  // namespace

class ServedModel::Writable {
 public:
  Writable(std::string path, ServingOptions options, Model trained, double written)
      : path_(std::move(path)),
        options_(std::move(options)),
        journal_(options_.journal, path_, trained.modes),
        live_(start(std::move(trained), written)),
        eraser_([this](std::stop_token stop) { erase(std::move(stop)); },
                options_.live.on_background_work) {}

  /// Until this call, a journal that was there stays as it was found.
  void commit_start() {
    journal_.commit_opening();
    finish_load(at_start_);
    at_start_ = {};
  }

  [[nodiscard]] Snapshot snapshot() const { return live_.snapshot(); }
  [[nodiscard]] JournalStatus status() const {
    JournalStatus status = journal_.status();
    status.backlog = live_.backlog();
    status.unerased = unerased_;
    return status;
  }

  void reload(ServingStatus& file) {
    const std::scoped_lock lock(using_file_);
    Model trained = load_described(path_, load_model_without_indexes, options_.live.context, file);
    std::ignore = taggings_of(trained);  // Throws unless the model holds taggings.
    journal_.require_same_rules(trained.modes);
    Reconciliation found;
    live_.replace(std::move(trained), [&](const Model& fresh) {
      found = reconcile(journal_, fresh, file.written, options_);
      return std::exchange(found.history, {});
    });
    finish_load(found);
  }

  [[nodiscard]] LiveModel& live() { return live_; }
  /// The callback that makes a write to `live()` durable.
  [[nodiscard]] LiveModel::Commit commit() {
    return [this](const Write& write) { store(write); };
  }
  [[nodiscard]] std::string back_up_journal() { return journal_.back_up(); }

 private:
  LiveModel start(Model trained, double written) {
    journal_.require_same_rules(trained.modes);
    // Fails early if the model file cannot be rewritten, as erasing a deletion requires. It also
    // removes a leftover draft.
    { const AtomicFile trial(path_, true); }
    at_start_ = reconcile(journal_, trained, written, options_);
    forget(trained, at_start_.history.removals, options_.live.context);
    return LiveModel(std::move(trained), options_.live, std::move(at_start_.history.additions));
  }

  void store(const Write& write) {
    std::optional<JournalDeletion> deletion;
    if (write.deletion) {
      const auto& [user, item, tag] = write.deletion->filter;
      deletion = {{user, item, tag}, write.deletion->time};
    }
    std::vector<JournalRow> rows;
    rows.reserve(write.additions.size());
    for (const auto& [ids, time, is_dated, names] : write.additions)
      rows.push_back({{ids.begin(), ids.end()}, names, time, is_dated});
    journal_.write(deletion, rows, snapshot().base().modes, options_.max_journal);
    if (deletion) request_erasing();
  }

  void finish_load(const Reconciliation& found) {
    // The model's file may hold taggings that were deleted before it was loaded.
    if (journal_.status().deletions > 0) request_erasing();
    // On a full disk the rows only stay longer, which does no harm.
    try {
      journal_.record_load(found.model, found.changes);
    } catch (const IoError&) {
      if (options_.live.on_background_work)
        options_.live.on_background_work(std::current_exception());
    }
  }

  void request_erasing() {
    ++unerased_;
    eraser_.request();
  }

  void erase(std::stop_token stop) {
    const Count requests = unerased_;
    Context context = options_.live.context;
    context.stop = std::move(stop);
    try {
      while (!erase_from_model_file(context)) context.check_stop();
    } catch (const Error&) {
      // A bad model file is no reason to leave names in the journal.
      if (!context.stop.stop_requested()) journal_.erase_deleted();
      throw;
    }
    journal_.erase_deleted();
    unerased_ -= requests;
  }

  // Rewrites the model file without the deleted taggings. Training may replace the file at any
  // time, so this reads it afresh, and returns false if it changes before the commit.
  bool erase_from_model_file(const Context& context) {
    const std::scoped_lock lock(using_file_);
    const FileVersion version(path_);
    Model trained = load_model_without_indexes(path_, context);
    journal_.require_same_rules(trained.modes);
    const std::vector<TaggingFilter> removals =
        deleted_taggings(journal_, trained, version.written_seconds());
    if (removals.empty()) return true;
    forget(trained, removals, context);
    const AtomicFile file(path_, true);
    save_model(trained, file.draft(), context);
    // Keeps the modification time, which tells when the model was trained.
    const std::array times{version.written(), version.written()};
    ::utimensat(AT_FDCWD, file.draft().c_str(), times.data(), 0);
    // The file keeps the permissions that it has.
    file.prepare(false);
    return file.commit_over(version);
  }

  std::string path_;
  ServingOptions options_;
  Journal journal_;
  Reconciliation at_start_;
  LiveModel live_;
  /// Keeps reloading and erasing apart. A reload records which journal rows the file holds, and a
  /// concurrent erasure could remove them.
  std::mutex using_file_;
  std::atomic<Count> unerased_ = 0;
  BackgroundJob eraser_;
};

ServedModel::ServedModel(std::string path, ServingOptions options)
    : path_(std::move(path)), options_(std::move(options)) {
  if (options_.journal.empty()) {
    JournalMarker::require_no_writes(path_);
    reload();
    return;
  }
  const Count resident_without_model = resident_memory();
  Model trained = load_described(path_, load_model_without_indexes, options_.live.context, file_);
  std::ignore = taggings_of(trained);  // Throws unless the model holds taggings.
  writable_ = std::make_unique<Writable>(path_, options_, std::move(trained), file_.written);
  require_room_to_rebuild(resident_without_model, options_.live.context);
  writable_->commit_start();
}

ServedModel::~ServedModel() = default;

Snapshot ServedModel::snapshot() const {
  if (writable_) return writable_->snapshot();
  const std::scoped_lock lock(mutex_);
  return Snapshot(fixed_);
}

ServingStatus ServedModel::status() const {
  const auto journal = writable_ ? std::optional(writable_->status()) : std::nullopt;
  const std::scoped_lock lock(mutex_);
  return {file_.sha256, file_.written, file_.loaded, journal};
}

void ServedModel::reload() {
  ServingStatus file;
  std::shared_ptr<const Model> model;
  if (writable_) {
    writable_->reload(file);
  } else {
    model = std::make_shared<const Model>(
        load_described(path_, load_model, options_.live.context, file));
  }
  const std::scoped_lock lock(mutex_);
  fixed_.swap(model);
  file_ = std::move(file);
}

ServedModel::Writable& ServedModel::writable() const {
  if (!writable_) throw InvalidArgument("writing needs `journal`");
  return *writable_;
}

Count ServedModel::add(const std::vector<Tagging>& taggings, const LabelKinds& kinds) {
  return writable().live().add(taggings, kinds, writable().commit());
}

Count ServedModel::remove(const TaggingFilter& filter, const LabelKinds& kinds) {
  return writable().live().remove(filter, kinds, writable().commit());
}

WriteCounts ServedModel::set_tags(const PostTags& post, const LabelKinds& kinds) {
  return writable().live().set_tags(post, kinds, writable().commit());
}

std::string ServedModel::back_up_journal() { return writable().back_up_journal(); }

}  // namespace cubesvd
