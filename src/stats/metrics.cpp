#include "stats/metrics.hpp"

#include <algorithm>
#include <cassert>
#include <functional>
#include <limits>
#include <utility>

namespace oddnote::stats {
namespace {

double ratio(std::size_t part, std::size_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace

std::vector<RocPoint> roc_curve(std::span<const double> scores, const std::vector<bool>& wrong) {
  assert(scores.size() == wrong.size());
  const auto wrong_count = static_cast<std::size_t>(std::count(wrong.begin(), wrong.end(), true));
  const std::size_t right_count = wrong.size() - wrong_count;
  if (wrong_count == 0 || right_count == 0) return {};

  std::vector<std::pair<double, bool>> order(scores.size());
  for (std::size_t i = 0; i < scores.size(); ++i) order[i] = {scores[i], wrong[i]};
  std::sort(order.begin(), order.end(), std::greater());

  std::vector<RocPoint> curve(1);
  std::size_t caught = 0;
  for (std::size_t seen = 1; seen <= order.size(); ++seen) {
    if (order[seen - 1].second) ++caught;
    if (seen < order.size() && order[seen].first == order[seen - 1].first) continue;
    curve.push_back({ratio(seen - caught, right_count), ratio(caught, wrong_count)});
  }
  return curve;
}

double auc(std::span<const double> scores, const std::vector<bool>& wrong) {
  const std::vector<RocPoint> curve = roc_curve(scores, wrong);
  if (curve.empty()) return std::numeric_limits<double>::quiet_NaN();
  double area = 0;
  for (std::size_t i = 1; i < curve.size(); ++i) {
    const double width = curve[i].false_rate - curve[i - 1].false_rate;
    area += width * (curve[i].true_rate + curve[i - 1].true_rate) / 2;
  }
  return area;
}

void Confusion::add(bool flagged, bool wrong) {
  if (wrong) {
    ++(flagged ? caught : missed);
  } else {
    ++(flagged ? false_alarms : passed);
  }
}

Confusion& Confusion::operator+=(const Confusion& other) {
  caught += other.caught;
  false_alarms += other.false_alarms;
  missed += other.missed;
  passed += other.passed;
  return *this;
}

double Confusion::precision() const { return ratio(caught, caught + false_alarms); }

double Confusion::recall() const { return ratio(caught, caught + missed); }

double Confusion::f1() const { return ratio(2 * caught, 2 * caught + false_alarms + missed); }

double Confusion::macro_f1() const {
  return (f1() + ratio(2 * passed, 2 * passed + false_alarms + missed)) / 2;
}

Confusion confusion(const std::vector<bool>& flagged, const std::vector<bool>& wrong) {
  assert(flagged.size() == wrong.size());
  Confusion counts;
  for (std::size_t i = 0; i < flagged.size(); ++i) counts.add(flagged[i], wrong[i]);
  return counts;
}

}  // namespace oddnote::stats
