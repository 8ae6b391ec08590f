#include "audio/shared_library.hpp"

#include <dlfcn.h>

#include <stdexcept>

namespace oddnote::audio {

// NOLINTBEGIN(concurrency-mt-unsafe): each thread has its own `dlerror`
void* SharedLibrary::find(const char* function) {
  std::string complaint;
  for (auto file = files_.begin(); handle_ == nullptr && file != files_.end(); ++file) {
    handle_ = ::dlopen(file->c_str(), RTLD_LAZY | RTLD_LOCAL);
    if (handle_ == nullptr && complaint.empty()) complaint = ::dlerror();
  }
  if (handle_ == nullptr) throw std::runtime_error("cannot load " + complaint);
  void* const address = ::dlsym(handle_, function);
  if (address == nullptr) throw std::runtime_error(std::string("cannot load ") + ::dlerror());
  return address;
}
// NOLINTEND(concurrency-mt-unsafe)

}  // namespace oddnote::audio
