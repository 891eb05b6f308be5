#pragma once

#include "cubesvd/rank/options.hpp"
#include "cubesvd/rank/trained_table.hpp"

// From labelled data to the rows that an engine learns from.
namespace cubesvd {

/// The first mode that is named like one of users.
[[nodiscard]] std::optional<Mode> users_mode(const Vocabularies& modes);
/// That mode, or else the first whose name says that it holds people, such as customers.
[[nodiscard]] std::optional<Mode> people_mode(const Vocabularies& modes);

/// The roles of a table that is not read as taggings. They go by the modes' names, by how the
/// columns were read, and by the option "together" among `options`.
[[nodiscard]] Roles roles_of_table(const Vocabularies& modes, const Schema& schema,
                                   const Settings& options);

/// The preset for taggings if `options` name no mode to predict, and else the roles of the table.
[[nodiscard]] Roles roles_for(const Dataset& data, const RecommenderOptions& options);

/// @throws LimitExceeded if a TableIndex of these cells is over the memory budget.
void require_memory_to_index(const SparseTensor& cells, const Context& context);

/// @throws InvalidArgument if `data` was read in a way that training cannot honour.
void require_trainable(const Dataset& data);

/// The cells of `data` that are not 0, with their events if there are times.
/// @throws InvalidArgument or DataError if the values cannot be numbers of rows.
[[nodiscard]] TableRows rows_to_learn(const Dataset& data, Roles roles, const Context& context);

/// Which of `rows` to hold out: about `share` of them, at random. Rows that differ only in the mode
/// `together`, or not at all, are held out all or none.
[[nodiscard]] std::vector<bool> hold_out_groups(const Entries& rows, std::optional<Mode> together,
                                                double share, std::uint64_t seed);

}  // namespace cubesvd
