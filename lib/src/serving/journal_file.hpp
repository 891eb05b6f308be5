#pragma once

#include "serving/database.hpp"
#include "serving/journal_marker.hpp"

// The journal's file format, which docs/reference/journal-file.md describes. Each function throws
// IoError.
namespace cubesvd {

/// The bytes of one label's digest in a key.
inline constexpr Count kDigestBytes = 16;

/// Creates an empty journal atomically, so that a file without a whole journal always means damage.
void create_journal_file(const std::string& path);

/// Opens a journal for this process alone, and migrates it if it is of format 1. A journal that is
/// damaged, or that does not match the marker, is refused. Nothing is stored until
/// `commit_journal_opening`, so after a failed start the release that wrote the file can still use
/// it.
///
/// Triggers keep the counts and the checksum in the table `state` up to date.
[[nodiscard]] Database open_journal_file(const std::string& path, const JournalMarker& marker);
/// Commits what `open_journal_file` began, marks the journal as open, and records it in the marker.
void commit_journal_opening(Database& database, const std::string& path, JournalMarker& marker);

/// Records that the file is complete without its write-ahead log, as it is after a clean close.
void mark_journal_closed(Database& database);

}  // namespace cubesvd
