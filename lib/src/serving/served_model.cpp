#include "cubesvd/serving/served_model.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <chrono>

#include "base/background_job.hpp"
#include "cubesvd/store/model_file.hpp"
#include "io/files/atomic_file.hpp"
#include "io/files/system_error.hpp"
#include "model/live/writes.hpp"
#include "model/tagging_filters.hpp"
#include "serving/digests.hpp"
#include "serving/journal.hpp"

namespace cubesvd {
namespace {

// Tells whether the file at a path has been replaced or written to.
class FileVersion {
 public:
  explicit FileVersion(const std::string& path) : path_(path) {
    if (::stat(path.c_str(), &status_) != 0) throw_io_error("read", path);
  }
  [[nodiscard]] bool is_current() const { return marks() == FileVersion(path_).marks(); }
  [[nodiscard]] timespec written() const { return status_.st_mtim; }

 private:
  [[nodiscard]] std::tuple<ino_t, off_t, time_t, long> marks() const {
    return {status_.st_ino, status_.st_size, status_.st_ctim.tv_sec, status_.st_ctim.tv_nsec};
  }

  std::string path_;
  struct stat status_ {};
};

// Returns what `load` gives, and describes in `status` the very file that it read.
template <class Load>
auto load_described(const std::string& path, Load load, const Context& context,
                    ServingStatus& status) {
  for (;;) {
    const FileVersion version(path);
    auto loaded = load(path, context);
    const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
    status = {digest_of_file(path), static_cast<double>(version.written().tv_sec), now.count()};
    if (version.is_current()) return loaded;
  }
}

}  // namespace

class ServedModel::Writable {
 public:
  Writable(std::string path, ServingOptions options, ModelState state)
      : path_(std::move(path)),
        options_(std::move(options)),
        journal_(options_.journal, state.model.modes),
        live_(start(std::move(state))),
        eraser_([this](std::stop_token stop) { erase(std::move(stop)); },
                options_.live.on_background_work) {
    if (journal_.status().deletions > 0) request_erasing();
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
    ModelState state = load_described(path_, load_model_state, options_.live.context, file);
    require_trained_on_taggings(state);
    journal_.require_same_rules(state.model.modes);
    const auto held = live_.replace(
        std::move(state), [&](const ModelState& fresh) { return journal_.removals_from(fresh); });
    if (journal_.status().deletions > 0) request_erasing();
    drop_from_journal(held, snapshot().base().modes);
  }

  Count add(const std::vector<Tagging>& taggings, const LabelKinds& kinds) {
    return live_.add(taggings, kinds, [&](std::span<const Addition> additions) {
      journal_.add(additions, snapshot().base().modes, options_.max_journal);
    });
  }

  Count remove(const TaggingFilter& filter, const LabelKinds& kinds) {
    return live_.remove(filter, kinds, [&](const TaggingFilter& by_ids) {
      journal_.remove(by_ids, snapshot().base().modes);
      request_erasing();
    });
  }

 private:
  LiveModel start(ModelState state) {
    // This finds a file that a deletion could not be erased from, and clears a draft that was left.
    { const AtomicFile trial(path_, true); }
    forget(state, journal_.removals_from(state), options_.live.context);
    std::vector<Addition> added = journal_.additions();
    const auto held = partition_held(added, state);
    drop_from_journal({held, added.end()}, state.model.modes);
    added.erase(held, added.end());
    return LiveModel(std::move(state), options_.live, std::move(added));
  }

  // On a full disk they stay, which does no harm.
  void drop_from_journal(std::span<const Addition> held, const Vocabularies& modes) {
    try {
      journal_.drop(held, modes);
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

  // It reads the file anew, and gives up if that changes, since training may have replaced it.
  bool erase_from_model_file(const Context& context) {
    const std::scoped_lock lock(using_file_);
    const FileVersion version(path_);
    ModelState state = load_model_state(path_, context);
    journal_.require_same_rules(state.model.modes);
    const std::vector<TaggingFilter> removals = journal_.removals_from(state);
    if (removals.empty()) return true;
    forget(state, removals, context);
    const AtomicFile file(path_, true);
    save_model(state, file.draft(), context);
    // The file's age goes on telling when it was trained.
    const std::array times{version.written(), version.written()};
    ::utimensat(AT_FDCWD, file.draft().c_str(), times.data(), 0);
    file.prepare();
    if (!version.is_current()) return false;
    file.commit();
    return true;
  }

  std::string path_;
  ServingOptions options_;
  Journal journal_;
  LiveModel live_;
  /// A reload drops from the journal what the file holds, so no erasure may be about to take it
  /// out.
  std::mutex using_file_;
  std::atomic<Count> unerased_ = 0;
  BackgroundJob eraser_;
};

ServedModel::ServedModel(std::string path, ServingOptions options)
    : path_(std::move(path)), options_(std::move(options)) {
  if (options_.journal.empty()) {
    reload();
    return;
  }
  ModelState state = load_described(path_, load_model_state, options_.live.context, file_);
  require_trained_on_taggings(state);
  writable_ = std::make_unique<Writable>(path_, options_, std::move(state));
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
  return writable().add(taggings, kinds);
}

Count ServedModel::remove(const TaggingFilter& filter, const LabelKinds& kinds) {
  return writable().remove(filter, kinds);
}

}  // namespace cubesvd
