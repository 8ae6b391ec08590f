#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "oddnote/rule.hpp"
#include "report/stored.hpp"

namespace oddnote::cli {
namespace {

using Rules = std::vector<const Rule*>;

struct RulesCall {
  std::vector<std::string> names;
  bool json = false;
  bool markdown = false;
};

std::string explained(const Rule& rule) {
  return fmt::format(
      "{} ({}): {}\n\n  What it means:    {}\n  When it is wrong: {}\n  What to do:       {}\n"
      "  What export does: {}\n",
      painted(rule.name(), Colour::bold), gravity_name(rule.gravity), rule.summary, rule.meaning,
      rule.wrong_when, rule.advice, remedy_text(rule.remedy));
}

// Calls `heading` before the first rule of each kind.
std::string by_kind(const Rules& chosen, const auto& heading, const auto& row) {
  std::string text;
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    if (i == 0 || chosen[i]->kind != chosen[i - 1]->kind) text += heading(chosen[i]->kind);
    text += row(*chosen[i]);
  }
  return text;
}

std::string rule_list(const Rules& chosen) {
  return by_kind(
             chosen,
             [](Kind kind) {
               return fmt::format("{}: {}\n", painted(kind_name(kind), Colour::bold), kind_summary(kind));
             },
             [](const Rule& rule) {
               return fmt::format("  {:<32} {:<8} {}\n", rule.name(), gravity_name(rule.gravity),
                                  rule.summary);
             }) +
         "\n'oddnote rules KIND/CAUSE' explains one. 'any' stands for the errors and the warnings.\n";
}

std::string rules_page(const Rules& chosen) {
  return "# Rules\n\n<!-- The build writes this page with `oddnote rules --markdown`. -->\n\n"
         "Every finding comes under a rule, which is written `kind/cause`. "
         "[Options](output.md#choosing-rules) choose among them.\n" +
         by_kind(
             chosen,
             [](Kind kind) {
               return fmt::format(
                   "\n## {}\n\n{}.\n\n| Rule | Gravity | What it means | When it is wrong | What to do | "
                   "What export does |\n|---|---|---|---|---|---|\n",
                   kind_name(kind), kind_summary(kind));
             },
             [](const Rule& rule) {
               return fmt::format("| `{}` | {} | {}. {} | {} | {} | {} |\n", rule.name(),
                                  gravity_name(rule.gravity), rule.summary, rule.meaning, rule.wrong_when,
                                  rule.advice, remedy_text(rule.remedy));
             });
}

int run_rules(const RulesCall& call) {
  const Rules chosen = rules_named(call.names.empty() ? std::vector<std::string>{"all"} : call.names);
  print(call.json            ? report::rules_json(chosen)
        : call.markdown      ? rules_page(chosen)
        : chosen.size() == 1 ? explained(*chosen[0])
                             : rule_list(chosen));
  return 0;
}

}  // namespace

Command rules_command() {
  const auto call = std::make_shared<RulesCall>();
  std::string examples = "  oddnote rules\n  oddnote rules damage/dropouts\n\nRules:";
  for (const Rule& rule : rules()) examples += fmt::format("\n  {:<32} {}", rule.name(), rule.summary);
  return {"rules",
          "List the rules, or explain one",
          examples,
          {{"RULE", "", "A kind, or kind/cause", &call->names},
           {"--json", "", "Print JSON", &call->json},
           {"--markdown", "", "Print a page of tables", &call->markdown}},
          [call] { return run_rules(*call); }};
}

}  // namespace oddnote::cli
