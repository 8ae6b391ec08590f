#include <array>
#include <nlohmann/json.hpp>

#include "report/stored.hpp"

namespace oddnote::report {
namespace {

const char* remedy_name(Remedy remedy) {
  static constexpr std::array kNames = {"none",       "drop_item", "drop_copy",    "drop_row",
                                        "drop_label", "relabel",   "repair_splits"};
  return kNames.at(static_cast<std::size_t>(remedy));
}

}  // namespace

std::string rules_json(std::span<const Rule* const> rules) {
  nlohmann::ordered_json list = nlohmann::ordered_json::array();
  for (const Rule* rule : rules) {
    list.push_back({{"rule", rule->name()},
                    {"kind", kind_name(rule->kind)},
                    {"cause", rule->cause},
                    {"gravity", gravity_name(rule->gravity)},
                    {"any", rule->counts_for_any()},
                    {"summary", rule->summary},
                    {"meaning", rule->meaning},
                    {"wrong_when", rule->wrong_when},
                    {"advice", rule->advice},
                    {"remedy", remedy_name(rule->remedy)},
                    {"export", remedy_text(rule->remedy)},
                    {"kind_summary", kind_summary(rule->kind)}});
  }
  return list.dump(1) + '\n';
}

}  // namespace oddnote::report
