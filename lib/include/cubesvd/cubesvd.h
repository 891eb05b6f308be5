/* The C interface of cubesvd. docs/reference/c-api.md has an example.
 *
 * A function that can fail returns a status, and then sets any handle that it would have made to
 * NULL. Text is UTF-8. Modes and indices count from 0. Arrays are in C order. Pointers that a
 * handle gives out are valid until it is freed. Any number of threads may read one data set,
 * model or answer. */
#ifndef CUBESVD_CUBESVD_H
#define CUBESVD_CUBESVD_H

/* NOLINTBEGIN(modernize-*, readability-identifier-naming): this is C. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum cubesvd_status {
  CUBESVD_OK = 0,
  CUBESVD_INVALID_ARGUMENT = 1,
  /* The content of an input or a model is wrong, or a label is unknown. */
  CUBESVD_DATA_ERROR = 2,
  CUBESVD_IO_ERROR = 3,
  /* Over the memory budget or another limit, or out of memory. */
  CUBESVD_LIMIT_EXCEEDED = 4,
  CUBESVD_NUMERICAL_ERROR = 5,
  CUBESVD_CANCELLED = 6,
  CUBESVD_INTERNAL_ERROR = 7
} cubesvd_status;

typedef struct cubesvd_data cubesvd_data;
typedef struct cubesvd_model cubesvd_model;
typedef struct cubesvd_answer cubesvd_answer;

/* A field that is zero takes its default, and a NULL pointer to the struct gives all defaults. For
 * the other options, or to set one to 0, use a cubesvd_call. */
typedef struct cubesvd_options {
  /* "hosvd", "hooi", "cp" or "poisson" to decompose; a recommender's name to train. */
  const char* method;
  /* One rank for all modes, or one each. */
  const uint32_t* ranks;
  size_t rank_count;
  double energy;
  double tolerance;
  int iterations;
  int nonnegative;
  int restarts;
  int threads;
  uint64_t seed;
  /* In bytes. */
  uint64_t memory_limit;
  /* Called often, on the calling thread. Return anything but 0 to cancel. */
  int (*progress)(const char* stage, double fraction, void* user_data);
  void* user_data;
} cubesvd_options;

typedef struct cubesvd_mode {
  const char* name;
  size_t size;
  size_t rank;
  /* size x rank values. */
  const double* factor;
  /* rank values: the singular values, or the weights of a CP model. */
  const double* weights;
} cubesvd_mode;

const char* cubesvd_version(void);
/* Why this thread's last failed call failed. It is valid until the next one fails. */
const char* cubesvd_last_error(void);

/* A sparse tensor from count x order indices, which are also its labels. Repeated cells are summed.
 * Without values, each is 1. If is_partial is not 0, the other cells are unknown and not 0. */
cubesvd_status cubesvd_data_from_indices(size_t order, const uint32_t* shape, size_t count,
                                         const uint32_t* indices, const double* values,
                                         int is_partial, cubesvd_data** data);
cubesvd_status cubesvd_data_from_dense(size_t order, const uint32_t* shape, const double* values,
                                       cubesvd_data** data);
/* From count x order labels. Without values each distinct row counts 1. times may be NULL. */
cubesvd_status cubesvd_data_from_labels(size_t order, const char* const* mode_names, size_t count,
                                        const char* const* labels, const double* values,
                                        const double* times, cubesvd_data** data);
/* A tensor file, or a table of taggings. */
cubesvd_status cubesvd_data_read(const char* path, cubesvd_data** data);
/* Notices from reading the data, such as of skipped rows. Returns NULL past the last one. */
const char* cubesvd_data_notice(const cubesvd_data* data, size_t number);
void cubesvd_data_free(cubesvd_data* data);

cubesvd_status cubesvd_decompose(const cubesvd_data* data, const cubesvd_options* options,
                                 cubesvd_model** model);
/* The modes must be user, item and tag, in this order. */
cubesvd_status cubesvd_train(const cubesvd_data* data, const cubesvd_options* options,
                             cubesvd_model** model);
cubesvd_status cubesvd_model_load(const char* path, cubesvd_model** model);
/* Refuses to overwrite a file that is not a model. */
cubesvd_status cubesvd_model_save(const cubesvd_model* model, const char* path);
void cubesvd_model_free(cubesvd_model* model);

/* Each of these gives 0 or NULL for a handle that is NULL or a number that is out of range. */
size_t cubesvd_model_order(const cubesvd_model* model);
double cubesvd_model_fit(const cubesvd_model* model);
/* As many values as the product of the ranks. NULL for a CP model. */
const double* cubesvd_model_core(const cubesvd_model* model);
const char* cubesvd_model_label(const cubesvd_model* model, size_t mode, size_t index);
const char* cubesvd_model_notice(const cubesvd_model* model, size_t number);

cubesvd_status cubesvd_model_mode(const cubesvd_model* model, size_t mode,
                                  cubesvd_mode* description);

/* The user or the item may be NULL or unknown. `given` are the tags that the post has already. */
cubesvd_status cubesvd_recommend(const cubesvd_model* model, const char* user, const char* item,
                                 const char* const* given, size_t given_count, size_t count,
                                 cubesvd_answer** answer);
cubesvd_status cubesvd_similar(const cubesvd_model* model, size_t mode, const char* label,
                               size_t count, cubesvd_answer** answer);

/* Results are best first. Past the last, these give 0 or NULL. */
size_t cubesvd_answer_size(const cubesvd_answer* answer);
/* The display name, or else the label in the data, which is the id. */
const char* cubesvd_answer_label(const cubesvd_answer* answer, size_t number);
const char* cubesvd_answer_id(const cubesvd_answer* answer, size_t number);
double cubesvd_answer_score(const cubesvd_answer* answer, size_t number);
const char* cubesvd_answer_notice(const cubesvd_answer* answer, size_t number);
void cubesvd_answer_free(cubesvd_answer* answer);

/* Any command of docs/reference/commands.md, with any of its options. */

typedef struct cubesvd_input cubesvd_input;
typedef struct cubesvd_call cubesvd_call;
typedef struct cubesvd_result cubesvd_result;
struct ArrowArrayStream;

typedef enum cubesvd_column_use {
  CUBESVD_LABELS = 0,
  CUBESVD_VALUES = 1,
  CUBESVD_TIMES = 2
} cubesvd_column_use;

/* A whole column: numbers, or codes with their texts, or a text for each row and no codes. */
typedef struct cubesvd_column {
  /* NaN is missing. */
  const double* numbers;
  /* Nonzero if the numbers are Unix seconds. */
  int is_time;
  /* Nonzero if those times belong to a time zone, and are not readings of a local clock. */
  int has_zone;
  /* Positions among the texts. A negative one is missing. */
  const int32_t* codes;
  /* Text i runs from offsets[i] to offsets[i + 1]. */
  const char* texts;
  const int64_t* offsets;
  size_t text_count;
  /* The type in which its labels are to be given back, or NULL: "text", "integer", "real",
   * "decimal", "boolean", "date", "time" or "period". */
  const char* type;
  /* The zone of times, which is then that of their bins, or the frequency of periods; or NULL. */
  const char* type_detail;
  /* The texts are categories in an order of their own, which the labels keep. */
  int is_ordered;
} cubesvd_column;

/* Called to fill in each column that is needed. The column's data must stay valid until the
 * cubesvd_call has run. Returns 0 on success. */
typedef int (*cubesvd_fetch)(void* user_data, size_t position, cubesvd_column_use use,
                             cubesvd_column* column);

/* An input made from a stream or from columns can be used for only one call. */
cubesvd_status cubesvd_input_from_paths(size_t count, const char* const* paths,
                                        cubesvd_input** input);
/* Opens a Parquet or an Arrow (Feather) file with the columns at these ascending positions, or with
 * all if count is 0. It verifies any checksums, gives INT96 times in UTC, and sets stated_rows if
 * the file's footer has that number. Returns NULL, or why it failed. */
typedef const char* (*cubesvd_arrow_decoder)(void* user_data, const char* path, int is_parquet,
                                             size_t count, const size_t* columns,
                                             struct ArrowArrayStream* stream, int64_t* stated_rows);
/* With a decoder, the paths and the folders of an input may hold such files. */
cubesvd_status cubesvd_input_set_arrow_decoder(cubesvd_input* input, cubesvd_arrow_decoder decoder,
                                               void* user_data);
/* Takes ownership of the stream. */
cubesvd_status cubesvd_input_from_arrow(struct ArrowArrayStream* stream, cubesvd_input** input);
/* is_list may be NULL. Where it is not 0, that column's texts are JSON arrays. */
cubesvd_status cubesvd_input_from_columns(size_t count, const char* const* names,
                                          const int* is_list, size_t rows, cubesvd_fetch fetch,
                                          void* user_data, cubesvd_input** input);
/* The indices are its labels. NaN is a missing value. */
cubesvd_status cubesvd_input_from_array(size_t order, const uint32_t* shape, const double* values,
                                        cubesvd_input** input);
/* As cubesvd_data_from_indices, but the call's options say what becomes of NaN and of repeats. */
cubesvd_status cubesvd_input_from_indices(size_t order, const uint32_t* shape, size_t count,
                                          const uint32_t* indices, const double* values,
                                          cubesvd_input** input);
cubesvd_status cubesvd_input_from_data(const cubesvd_data* data, cubesvd_input** input);
void cubesvd_input_free(cubesvd_input* input);

cubesvd_status cubesvd_call_new(const char* command, cubesvd_call** call);
/* Set an option once for each item of a list, and a flag to "". */
cubesvd_status cubesvd_call_set(cubesvd_call* call, const char* option, const char* value);
/* As the option "names", for a table from a stream or from columns. The call borrows it. */
cubesvd_status cubesvd_call_set_names(cubesvd_call* call, const char* mode, cubesvd_input* table);
/* Gives the rows of an option that takes a table, such as "validation". The call borrows them. */
cubesvd_status cubesvd_call_set_table(cubesvd_call* call, const char* option, cubesvd_input* table);
/* Pass NULL for each operand that the command does not take. The result may borrow the model. */
cubesvd_status cubesvd_call_run(cubesvd_call* call, const cubesvd_model* model,
                                cubesvd_input* input, cubesvd_input* test, cubesvd_result** result);
/* Another thread may call these two while the command runs. cubesvd_call_progress copies the name
 * of the current stage into `stage`, which holds `size` bytes, and returns the completed fraction
 * of that stage. */
void cubesvd_call_cancel(cubesvd_call* call);
double cubesvd_call_progress(cubesvd_call* call, char* stage, size_t size);
/* Notices from the call's last run, even a failed one. Returns NULL past the last one. */
const char* cubesvd_call_notice(const cubesvd_call* call, size_t number);
void cubesvd_call_free(cubesvd_call* call);

/* form is "json", "text", "page", or "label-types" for the type of each mode's labels. The text is
 * valid until this is next called on the result. */
cubesvd_status cubesvd_result_report(cubesvd_result* result, const char* form, const char** text);
/* Writes the page to a file, unless the command has read that file. */
cubesvd_status cubesvd_result_save_page(const cubesvd_result* result, const char* path);
/* The model that decompose, train, fold-in or forget made. */
cubesvd_status cubesvd_result_model(const cubesvd_result* result, cubesvd_model** model);
/* The values that reconstruct computed, or else NULL. */
const double* cubesvd_result_values(const cubesvd_result* result, size_t* count);
void cubesvd_result_free(cubesvd_result* result);

/* Whether this thread's last failure was a CUBESVD_DATA_ERROR for an unknown label. */
int cubesvd_last_error_is_unknown_label(void);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, readability-identifier-naming) */

#endif
