#pragma once

#include <mutex>
#include <string>

#include "report/page/catalogue.hpp"
#include "report/page/page.hpp"
#include "report/reviewed.hpp"
#include "review/sequences.hpp"

namespace oddnote::review {

/// One report, which never changes. The page names its items and findings by their place in it.
class Snapshot {
 public:
  Snapshot(Report scanned, std::string stamp) : report(std::move(scanned)), stamp(std::move(stamp)) {}

  const std::string& page() const {
    std::call_once(rendered_, [&] { page_ = report::render_served_page(report, stamp); });
    return page_;
  }

  const Report report;
  const std::string stamp;  ///< of its file
  const report::Catalogue catalogue{report};
  const report::ReviewedItems items{report};
  mutable Sequences sequences{catalogue};

 private:
  mutable std::once_flag rendered_;
  mutable std::string page_;
};

}  // namespace oddnote::review
