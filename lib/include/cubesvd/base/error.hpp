#pragma once

#include <stdexcept>

namespace cubesvd {

/// The base of everything the library throws, apart from `std::bad_alloc`.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The call is wrong: an option out of range, or sizes that do not agree.
class InvalidArgument : public Error {
 public:
  using Error::Error;
};

/// The answer would reveal users or rows to a caller who is not allowed to see them.
class Forbidden : public InvalidArgument {
 public:
  using InvalidArgument::InvalidArgument;
};

/// The content of an input or a model is wrong.
class DataError : public Error {
 public:
  using Error::Error;
};

/// A label that a question needs is not in the model.
class UnknownLabel : public DataError {
 public:
  using DataError::DataError;
};

/// A file could not be opened, read or written.
class IoError : public Error {
 public:
  using Error::Error;
};

/// The job needs more memory than its budget, or a size is past what can be addressed.
class LimitExceeded : public Error {
 public:
  using Error::Error;
};

/// A solver could not reach an answer that passes its checks.
class NumericalError : public Error {
 public:
  using Error::Error;
};

/// The caller asked to stop, through `Context::stop`.
class Cancelled : public Error {
 public:
  Cancelled() : Error("cancelled") {}
};

}  // namespace cubesvd
