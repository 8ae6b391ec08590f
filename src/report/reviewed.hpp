#pragma once

#include <optional>
#include <vector>

#include "oddnote/report.hpp"
#include "verdicts/review.hpp"

namespace oddnote::report {

/// The items of a report, each once and under its labels in the input, for verdicts to be applied to anew.
/// The report must outlive it.
class ReviewedItems {
 public:
  explicit ReviewedItems(const Report& report);
  ReviewedItems(const ReviewedItems&) = delete;
  ReviewedItems& operator=(const ReviewedItems&) = delete;

  std::size_t size() const { return items_.size(); }
  /// Its first row in the report.
  const ItemResult& item(std::size_t i) const { return *items_[i]; }
  const std::vector<std::string>& filed(std::size_t i) const { return filed_[i]; }

  std::optional<std::size_t> with_id(std::string_view id) const { return index_->with_id(id); }
  auto find(std::span<const Verdict* const> verdicts) const { return index_->find(verdicts); }
  void tie(Verdict& verdict) const { index_->tie(verdict); }
  verdicts::Reviews review(std::vector<Verdict> verdicts) const;

 private:
  std::vector<const ItemResult*> items_;
  std::vector<std::vector<std::string>> filed_;
  std::vector<verdicts::Subject> subjects_;
  std::optional<verdicts::Subjects> index_;
};

}  // namespace oddnote::report
