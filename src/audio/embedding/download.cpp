#include "audio/embedding/download.hpp"

#define CURL_DISABLE_DEPRECATION  // the successor of CURLOPT_PROTOCOLS is unknown to libraries before 7.85
#include <curl/curl.h>
#include <fmt/format.h>

extern "C" {
#include <libavutil/mem.h>
#include <libavutil/sha.h>
}

#include <array>
#include <cstdlib>
#include <exception>
#include <fstream>
#include <memory>
#include <random>
#include <stdexcept>
#include <string_view>
#include <system_error>

#include "audio/shared_library.hpp"
#include "core/parallel.hpp"
#include "io/text.hpp"
#include "oddnote/error.hpp"

namespace oddnote::audio {
namespace {

constexpr long kMostSilentSeconds = 60;
constexpr long kMostRedirects = 20;

// With the libraries behind it, libcurl takes longer to load than a small scan does to run.
class Libcurl {
  SharedLibrary library_{std::vector<std::string>{"libcurl.so.4", "libcurl-gnutls.so.4"}};

 public:
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member
#define ODDNOTE_CURL(name) decltype(&curl_easy_##name) name = ODDNOTE_FUNCTION_OF(library_, curl_easy_##name)
  ODDNOTE_CURL(init);
  ODDNOTE_CURL(setopt);
  ODDNOTE_CURL(getinfo);
  ODDNOTE_CURL(perform);
  ODDNOTE_CURL(strerror);
  ODDNOTE_CURL(cleanup);
#undef ODDNOTE_CURL
};

const Libcurl& libcurl() try {
  static const Libcurl functions;
  return functions;
} catch (const std::runtime_error& failure) {
  throw Error(fmt::format("that takes libcurl ({})", failure.what()));
}

// For a libcurl that knows no place for them, as the wheel's does not. The system's come first, since they
// hold those of a company's proxy. The Python package names those of certifi.
const char* find_certificates() {
  for (const char* file : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
                           "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
    if (std::error_code ignored; std::filesystem::is_regular_file(file, ignored)) return file;
  }
  return std::getenv("ODDNOTE_CERTIFICATES");
}

// Where libcurl's callbacks put the answer. No exception may cross its C code, so one is kept for later.
struct Response {
  std::ofstream body;
  std::unique_ptr<AVSHA, decltype(&av_free)> hash{av_sha_alloc(), av_free};
  std::map<std::string, std::string> headers;
  std::exception_ptr failure;

  template <class Step>
  bool attempt(const Step& step) noexcept try {
    step();
    return true;
  } catch (...) {
    failure = std::current_exception();
    return false;
  }

  static std::size_t on_body(char* bytes, std::size_t /*one*/, std::size_t count, void* self) {
    auto& response = *static_cast<Response*>(self);
    av_sha_update(response.hash.get(), reinterpret_cast<const std::uint8_t*>(bytes), count);
    return response.body.write(bytes, static_cast<std::streamsize>(count)) ? count : 0;
  }

  static std::size_t on_header(char* bytes, std::size_t /*one*/, std::size_t count, void* self) {
    auto& response = *static_cast<Response*>(self);
    const std::string_view line(bytes, count);
    const std::size_t colon = line.find(':');
    if (colon == std::string_view::npos) return count;
    const auto note = [&] {
      response.headers.emplace(io::lower(line.substr(0, colon)), io::trim(line.substr(colon + 1)));
    };
    return response.attempt(note) ? count : 0;
  }

  static int on_progress(void* self, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
    return static_cast<Response*>(self)->attempt(check_cancelled) ? 0 : 1;
  }
};

void transfer(const std::string& address, Response& response) {
  const Libcurl& curl = libcurl();
  const std::unique_ptr<CURL, decltype(curl.cleanup)> handle(curl.init(), curl.cleanup);
  if (!handle) throw Error("libcurl does not start");
  const auto set = [&](CURLoption option, auto value) { curl.setopt(handle.get(), option, value); };
  std::array<char, CURL_ERROR_SIZE> complaint{};
  set(CURLOPT_ERRORBUFFER, complaint.data());
  set(CURLOPT_URL, address.c_str());
  set(CURLOPT_USERAGENT, "oddnote");
  set(CURLOPT_PROTOCOLS, long{CURLPROTO_HTTP | CURLPROTO_HTTPS});
  set(CURLOPT_FOLLOWLOCATION, 1L);
  set(CURLOPT_MAXREDIRS, kMostRedirects);
  set(CURLOPT_FAILONERROR, 1L);
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_CONNECTTIMEOUT, kMostSilentSeconds);
  set(CURLOPT_LOW_SPEED_TIME, kMostSilentSeconds);
  set(CURLOPT_LOW_SPEED_LIMIT, 1L);
  set(CURLOPT_WRITEFUNCTION, &Response::on_body);
  set(CURLOPT_HEADERFUNCTION, &Response::on_header);
  set(CURLOPT_XFERINFOFUNCTION, &Response::on_progress);
  set(CURLOPT_NOPROGRESS, 0L);
  for (const CURLoption data : {CURLOPT_WRITEDATA, CURLOPT_HEADERDATA, CURLOPT_XFERINFODATA})
    set(data, &response);
  const char* built_in = nullptr;
  const bool bare = curl.getinfo(handle.get(), CURLINFO_CAINFO, &built_in) == CURLE_OK && built_in == nullptr;
  if (bare) set(CURLOPT_CAINFO, find_certificates());
  // The library reads the variables for proxies, and leaves these to its caller. A later one wins.
  for (const auto& [name, option] :
       {std::pair{"SSL_CERT_DIR", CURLOPT_CAPATH}, std::pair{"SSL_CERT_FILE", CURLOPT_CAINFO},
        std::pair{"CURL_CA_BUNDLE", CURLOPT_CAINFO}}) {
    const char* const value = std::getenv(name);
    if (value == nullptr || *value == '\0') continue;
    // OpenSSL passes over a missing folder, at which the wheel's Mbed TLS would stop.
    if (std::error_code ignored;
        bare && option == CURLOPT_CAPATH && !std::filesystem::is_directory(value, ignored))
      continue;
    set(option, value);
  }

  const CURLcode result = curl.perform(handle.get());
  if (response.failure) std::rethrow_exception(response.failure);
  if (result != CURLE_OK) throw Error(complaint[0] != '\0' ? complaint.data() : curl.strerror(result));
}

}  // namespace

Download::Download(const std::string& address, const std::filesystem::path& folder) {
  // The name is its own, so that several processes may fetch the same file at once.
  std::random_device random;
  file_ = folder / fmt::format(".download-{:08x}{:08x}", random(), random());
  std::filesystem::create_directories(folder);
  try {
    Response response{std::ofstream(file_, std::ios::binary)};
    if (!response.hash) throw std::bad_alloc();
    std::array<std::uint8_t, 32> digest{};
    av_sha_init(response.hash.get(), 8 * digest.size());
    if (response.body) transfer(address, response);
    response.body.close();
    if (!response.body) throw Error(fmt::format("cannot write in {}", folder.string()));
    av_sha_final(response.hash.get(), digest.data());
    for (const std::uint8_t byte : digest) sha256_ += fmt::format("{:02x}", byte);
    headers_ = std::move(response.headers);
  } catch (...) {
    std::error_code ignored;
    std::filesystem::remove(file_, ignored);
    throw;
  }
}

Download::~Download() {
  std::error_code ignored;
  std::filesystem::remove(file_, ignored);
}

std::string Download::header(const std::string& name) const {
  const auto found = headers_.find(name);
  return found == headers_.end() ? "" : found->second;
}

void Download::keep_as(const std::filesystem::path& target) const {
  std::filesystem::create_directories(target.parent_path());
  std::filesystem::rename(file_, target);
}

}  // namespace oddnote::audio
