#include "capi/boundary.hpp"

#include <algorithm>
#include <array>

namespace cubesvd::capi {
namespace {

// The buffer has a fixed size, so that keeping a message needs no allocation and cannot fail.
thread_local std::array<char, 2048> last_error{};
thread_local bool is_unknown_label = false;

cubesvd_status failed(cubesvd_status status, std::string_view message) noexcept {
  Count length = std::min(message.size(), last_error.size() - 1);
  // A message that is too long must not be cut inside a UTF-8 character.
  const auto is_continuation_byte = [](char byte) { return (byte & 0xC0) == 0x80; };
  while (length > 0 && length < message.size() && is_continuation_byte(message[length])) --length;
  std::copy_n(message.begin(), length, last_error.begin());
  last_error[length] = '\0';
  return status;
}

}  // namespace

cubesvd_status current_failure() noexcept {
  is_unknown_label = false;
  try {
    throw;
  } catch (const UnknownLabel& error) {
    is_unknown_label = true;
    return failed(CUBESVD_DATA_ERROR, error.what());
  } catch (const InvalidArgument& error) {
    return failed(CUBESVD_INVALID_ARGUMENT, error.what());
  } catch (const DataError& error) {
    return failed(CUBESVD_DATA_ERROR, error.what());
  } catch (const IoError& error) {
    return failed(CUBESVD_IO_ERROR, error.what());
  } catch (const LimitExceeded& error) {
    return failed(CUBESVD_LIMIT_EXCEEDED, error.what());
  } catch (const std::bad_alloc&) {
    return failed(CUBESVD_LIMIT_EXCEEDED, "out of memory");
  } catch (const NumericalError& error) {
    return failed(CUBESVD_NUMERICAL_ERROR, error.what());
  } catch (const Cancelled& error) {
    return failed(CUBESVD_CANCELLED, error.what());
  } catch (const std::exception& error) {
    return failed(CUBESVD_INTERNAL_ERROR, error.what());
  } catch (...) {
    return failed(CUBESVD_INTERNAL_ERROR, "an unknown exception");
  }
}

}  // namespace cubesvd::capi

const char* cubesvd_version() { return cubesvd::version().data(); }

const char* cubesvd_last_error() { return cubesvd::capi::last_error.data(); }

int cubesvd_last_error_is_unknown_label() { return cubesvd::capi::is_unknown_label ? 1 : 0; }
