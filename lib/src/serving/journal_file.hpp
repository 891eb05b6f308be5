#pragma once

#include "serving/database.hpp"
#include "serving/journal_marker.hpp"

// The journal's file format, which docs/journal-file.md describes. Each function throws IoError.
namespace cubesvd {

/// The bytes of one label's digest in a key.
inline constexpr Count kDigestBytes = 16;

/// Writes an empty journal. It is atomic, so a file that holds no journal is always a damaged one.
void create_journal_file(const std::string& path);

/// Opens a journal for this process alone, and migrates it if it is of format 1. A journal that is
/// damaged, or is not the marker's, is refused. Nothing is stored until `commit_journal_opening`,
/// so a start that fails leaves the file to the release that wrote it.
///
/// The counts and the checksum in its table `state` follow each change by themselves.
[[nodiscard]] Database open_journal_file(const std::string& path, const JournalMarker& marker);
/// It also ties the journal to the marker.
void commit_journal_opening(Database& database, const std::string& path, JournalMarker& marker);

/// Records that the file is whole without its write-ahead log, as it is once it has been closed.
void mark_journal_closed(Database& database);

}  // namespace cubesvd
