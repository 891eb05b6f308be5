#pragma once

// All that most programs need: data in, a model, and answers in the data's own labels.
#include "cubesvd/base/error.hpp"
#include "cubesvd/base/version.hpp"
#include "cubesvd/data/dataset_builder.hpp"
#include "cubesvd/io/read.hpp"
#include "cubesvd/model/model.hpp"
#include "cubesvd/model/queries.hpp"
#include "cubesvd/store/model_file.hpp"
