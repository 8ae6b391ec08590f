#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "http/http.hpp"
#include "oddnote/error.hpp"

// NOLINTNEXTLINE(modernize-avoid-c-arrays): the assembler knows their size
extern "C" const char oddnote_http_plugin_begin[], oddnote_http_plugin_end[];

namespace oddnote::http {
namespace {

decltype(&oddnote_http_listen) load_plugin() {
  const auto size = oddnote_http_plugin_end - oddnote_http_plugin_begin;
  const int file =
      ::memfd_create("oddnote-http", MFD_CLOEXEC);  // never closed, as its number names the library
  if (file < 0 || ::write(file, oddnote_http_plugin_begin, size) != size)
    throw Error("cannot load the server: " + std::generic_category().message(errno));
  void* library = ::dlopen(fmt::format("/proc/self/fd/{}", file).c_str(), RTLD_NOW);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): each thread has its own message
  if (library == nullptr) throw Error(fmt::format("the server needs cpp-httplib: {}", ::dlerror()));
  return reinterpret_cast<decltype(&oddnote_http_listen)>(::dlsym(library, "oddnote_http_listen"));
}

}  // namespace

std::unique_ptr<Listener> listen(int port, const Site& site) {
  if (port < 0 || port > 65535) throw Error("the port must be between 0 and 65535");
  static const auto start = load_plugin();
  std::unique_ptr<Listener> listener(start(port, site));
  if (!listener) throw Error(fmt::format("cannot listen on port {}: it is in use or reserved", port));
  return listener;
}

}  // namespace oddnote::http
