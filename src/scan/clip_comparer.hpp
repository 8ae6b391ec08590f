#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "detect/repeats/repeats.hpp"
#include "scan/collection.hpp"

namespace oddnote::cache {
class Store;
}

namespace oddnote::scanning {

/// Confirms matches of clips by decoding both again, or from the cache. It may be called from several
/// threads.
class ClipComparer {
 public:
  explicit ClipComparer(bool cache);
  ~ClipComparer();

  /// As `detect::compare_recordings`. Clips that can no longer be read are at most variants.
  std::optional<detect::Match> operator()(const Entry& a, const Entry& b, const detect::Match& guess);

 private:
  bool cache_;
  std::once_flag opened_;
  std::unique_ptr<cache::Store> store_;
};

}  // namespace oddnote::scanning
