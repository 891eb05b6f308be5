#include "serving/digests.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/rand.h>

#include <fstream>

#include "cubesvd/serving/served_model.hpp"
#include "io/files/system_error.hpp"

namespace cubesvd {
namespace {

using DigestBytes = std::array<unsigned char, 32>;

void require_success(int status) {
  if (status != 1) throw Error("OpenSSL failed");
}

}  // namespace

std::string random_bytes() {
  DigestBytes bytes{};
  require_success(RAND_bytes(bytes.data(), static_cast<int>(bytes.size())));
  return {bytes.begin(), bytes.end()};
}

std::string digest_of(std::string_view bytes) {
  DigestBytes digest{};
  require_success(
      EVP_Digest(bytes.data(), bytes.size(), digest.data(), nullptr, EVP_sha256(), nullptr));
  return {digest.begin(), digest.end()};
}

std::string digest_of_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> state(EVP_MD_CTX_new(),
                                                                      EVP_MD_CTX_free);
  require_success(state ? EVP_DigestInit(state.get(), EVP_sha256()) : 0);
  for (std::vector<char> piece(Count{1} << 20U); file;) {
    file.read(piece.data(), std::ssize(piece));
    require_success(EVP_DigestUpdate(state.get(), piece.data(), file.gcount()));
  }
  if (!file.eof()) throw_io_error("read", path);
  DigestBytes digest{};
  require_success(EVP_DigestFinal(state.get(), digest.data(), nullptr));
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

bool is_same_secret(std::string_view one, std::string_view other) {
  // Compare digests in constant time. They are equally long, so the secret's length does not leak.
  return CRYPTO_memcmp(digest_of(one).data(), digest_of(other).data(), sizeof(DigestBytes)) == 0;
}

}  // namespace cubesvd
