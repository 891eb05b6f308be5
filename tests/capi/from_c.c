/* Uses the C interface from C. It exits with 1 at the first check that fails. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cubesvd/cubesvd.h"

#define CHECK(condition) check(condition, #condition, __LINE__)

static void check(int holds, const char* condition, int line) {
  if (holds) return;
  printf("line %d: %s; the last error is: %s\n", line, condition, cubesvd_last_error());
  exit(1);
}

static int cancel(const char* stage, double fraction, void* calls) {
  CHECK(stage != NULL && fraction >= 0);
  return ++*(int*)calls;
}

static void decompose_arrays(void) {
  const uint32_t shape[] = {2, 2, 2};
  const uint32_t indices[] = {0, 0, 0, 1, 1, 1, 1, 1, 1};
  const double values[] = {3, 1, 3};
  const uint32_t rank = 2;
  cubesvd_options options = {.ranks = &rank, .rank_count = 1};
  cubesvd_data* data = NULL;
  cubesvd_model* model = NULL;
  cubesvd_mode mode;
  CHECK(cubesvd_data_from_indices(3, shape, 3, indices, values, 0, &data) == CUBESVD_OK);
  CHECK(strstr(cubesvd_data_notice(data, 0), "merged") != NULL);
  CHECK(cubesvd_decompose(data, &options, &model) == CUBESVD_OK);
  CHECK(cubesvd_model_order(model) == 3 && cubesvd_model_fit(model) == 1);
  CHECK(cubesvd_model_mode(model, 2, &mode) == CUBESVD_OK && mode.size == 2 && mode.rank == 2);
  CHECK(fabs(mode.weights[0] - 4) + fabs(mode.factor[2] - 1) +
            fabs(cubesvd_model_core(model)[7] - 3) <
        1e-12);
  CHECK(strcmp(cubesvd_model_label(model, 0, 1), "1") == 0 &&
        cubesvd_model_label(model, 0, 2) == NULL);
  CHECK(cubesvd_model_mode(model, 3, &mode) == CUBESVD_INVALID_ARGUMENT);
  cubesvd_model_free(model);

  int calls = 0;
  options.method = "cp";
  options.progress = cancel;
  options.user_data = &calls;
  CHECK(cubesvd_decompose(data, &options, &model) == CUBESVD_CANCELLED && model == NULL &&
        calls == 1);
  options.memory_limit = 1;
  CHECK(cubesvd_decompose(data, &options, &model) == CUBESVD_LIMIT_EXCEEDED);
  cubesvd_data_free(data);
}

static void train_and_ask(void) {
  const char* names[] = {"user", "item", "tag"};
  const char* rows[] = {"ada", "p1",  "sea", "ada",  "p1", "ship", "bob", "p2",
                        "Sea", "bob", "p2",  "ship", "cy", "p3",   "hill"};
  const char* given = "SEA";
  cubesvd_data* data = NULL;
  cubesvd_model* model = NULL;
  cubesvd_answer* answer = NULL;
  CHECK(cubesvd_data_from_labels(3, names, 5, rows, NULL, NULL, &data) == CUBESVD_OK);
  CHECK(cubesvd_train(data, NULL, &model) == CUBESVD_OK);
  cubesvd_data_free(data);
  CHECK(cubesvd_recommend(model, "ada", "new", &given, 1, 5, &answer) == CUBESVD_OK);
  CHECK(cubesvd_answer_size(answer) == 2 && strcmp(cubesvd_answer_label(answer, 0), "ship") == 0);
  CHECK(strstr(cubesvd_answer_notice(answer, 0), "new") != NULL &&
        cubesvd_answer_id(answer, 2) == NULL);
  cubesvd_answer_free(answer);
  CHECK(cubesvd_similar(model, 2, "sea", 1, &answer) == CUBESVD_OK &&
        strcmp(cubesvd_answer_label(answer, 0), "ship") == 0 &&
        cubesvd_answer_score(answer, 0) > 0.1);
  cubesvd_answer_free(answer);
  CHECK(cubesvd_similar(model, 2, "shpi", 1, &answer) == CUBESVD_DATA_ERROR && answer == NULL);
  CHECK(strstr(cubesvd_last_error(), "did you mean \"ship\"") != NULL);
  cubesvd_model_free(model);
}

static void refuse_misuse(void) {
  const uint32_t shape[] = {1, 1};
  const uint32_t outside[] = {0, 1};
  const double not_a_number = NAN;
  cubesvd_data* data = NULL;
  cubesvd_model* model = NULL;
  CHECK(cubesvd_data_from_indices(2, shape, 1, outside, NULL, 0, &data) ==
        CUBESVD_INVALID_ARGUMENT);
  CHECK(cubesvd_data_from_indices(2, shape, 1, NULL, NULL, 0, &data) == CUBESVD_INVALID_ARGUMENT);
  CHECK(cubesvd_data_from_dense(2, shape, &not_a_number, &data) == CUBESVD_DATA_ERROR);
  CHECK(cubesvd_data_from_dense(99, shape, &not_a_number, &data) == CUBESVD_INVALID_ARGUMENT);
  CHECK(cubesvd_decompose(NULL, NULL, &model) == CUBESVD_INVALID_ARGUMENT);
  CHECK(cubesvd_model_load("absent.npz", &model) == CUBESVD_IO_ERROR);
  CHECK(cubesvd_model_load("absent.npz", NULL) == CUBESVD_INVALID_ARGUMENT);
  CHECK(cubesvd_model_order(NULL) == 0 && cubesvd_answer_label(NULL, 0) == NULL);
  cubesvd_model_free(NULL);
}

static int fetch(void* user_data, size_t position, cubesvd_column_use use, cubesvd_column* column) {
  static const int32_t codes[] = {0, 0, 1};
  static const int64_t offsets[] = {0, 3, 6};
  static const double numbers[] = {3, 4, 3};
  CHECK(user_data == NULL && use == CUBESVD_LABELS);
  if (position == 1) {
    column->numbers = numbers;
    return 0;
  }
  column->codes = codes;
  column->texts = "adabob";
  column->offsets = offsets;
  column->text_count = 2;
  return 0;
}

static void run_commands(void) {
  const char* const names[] = {"who", "what"};
  const char* json = NULL;
  size_t count = 0;
  cubesvd_input* input = NULL;
  cubesvd_call* call = NULL;
  cubesvd_result* result = NULL;
  cubesvd_model* model = NULL;
  CHECK(cubesvd_input_from_columns(2, names, NULL, 3, fetch, NULL, &input) == CUBESVD_OK);
  CHECK(cubesvd_call_new("decompose", &call) == CUBESVD_OK);
  CHECK(!cubesvd_call_set(call, "columns", "who") && !cubesvd_call_set(call, "columns", "what") &&
        !cubesvd_call_set(call, "rank", "2") && !cubesvd_call_set(call, "seed", "0"));
  CHECK(cubesvd_call_run(call, NULL, NULL, NULL, &result) == CUBESVD_INVALID_ARGUMENT);
  CHECK(cubesvd_call_run(call, NULL, input, NULL, &result) == CUBESVD_OK);
  CHECK(cubesvd_result_report(result, "json", &json) == CUBESVD_OK &&
        strstr(json, "\"shape\":[2,2]") != NULL);
  CHECK(cubesvd_result_model(result, &model) == CUBESVD_OK);
  cubesvd_result_free(result);
  cubesvd_call_free(call);
  cubesvd_input_free(input);

  CHECK(!cubesvd_call_new("reconstruct", &call) && !cubesvd_call_set(call, "at", "ada") &&
        !cubesvd_call_set(call, "at", "4"));
  CHECK(cubesvd_call_run(call, model, NULL, NULL, &result) == CUBESVD_OK);
  CHECK(fabs(*cubesvd_result_values(result, &count) - 1) < 1e-9 && count == 1);
  cubesvd_result_free(result);
  CHECK(cubesvd_call_set(call, "colour", "red") == CUBESVD_OK);
  CHECK(cubesvd_call_run(call, model, NULL, NULL, &result) == CUBESVD_INVALID_ARGUMENT &&
        strstr(cubesvd_last_error(), "colour") != NULL);
  cubesvd_call_free(call);
  cubesvd_model_free(model);
}

int main(void) {
  run_commands();
  decompose_arrays();
  train_and_ask();
  refuse_misuse();
  return 0;
}
