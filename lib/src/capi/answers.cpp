#include "capi/boundary.hpp"

using namespace cubesvd;
using namespace cubesvd::capi;

cubesvd_status cubesvd_recommend(const cubesvd_model* model, const char* user, const char* item,
                                 const char* const* given, size_t given_count, size_t count,
                                 cubesvd_answer** answer) {
  return make(answer, [&] {
    Question question{user == nullptr ? "" : user, item == nullptr ? "" : item};
    for (const char* tag : array(given, given_count, "given"))
      question.given.emplace_back(required(tag, "a given tag"));
    return recommend(required(model, "model")->value, question, count);
  });
}

cubesvd_status cubesvd_similar(const cubesvd_model* model, size_t mode, const char* label,
                               size_t count, cubesvd_answer** answer) {
  return make(answer, [&] {
    return similar(required(model, "model")->value, mode, required(label, "label"), count);
  });
}

size_t cubesvd_answer_size(const cubesvd_answer* answer) {
  return answer == nullptr ? 0 : answer->results.size();
}

const char* cubesvd_answer_label(const cubesvd_answer* answer, size_t number) {
  return number < cubesvd_answer_size(answer) ? answer->results[number].label.c_str() : nullptr;
}

const char* cubesvd_answer_id(const cubesvd_answer* answer, size_t number) {
  return number < cubesvd_answer_size(answer) ? answer->results[number].id.c_str() : nullptr;
}

double cubesvd_answer_score(const cubesvd_answer* answer, size_t number) {
  return number < cubesvd_answer_size(answer) ? answer->results[number].score : 0;
}

const char* cubesvd_answer_notice(const cubesvd_answer* answer, size_t number) {
  return answer == nullptr ? nullptr : text_at(answer->notices, number);
}

void cubesvd_answer_free(cubesvd_answer* answer) { delete answer; }
