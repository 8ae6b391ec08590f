#include "report/page/page.hpp"

#include <fmt/format.h>

#include "report/page/page_data.hpp"
#include "report/page/urls.hpp"
#include "report/page/web_files.hpp"

namespace oddnote::report {
namespace {

constexpr std::string_view kPartsMarker = "<!-- parts -->";

// Within a script element, only a `<` can begin markup, and in JSON it stands only inside strings.
void append_script_safe(std::string& html, std::string_view json) {
  for (std::size_t at = json.find('<'); at != json.npos; at = json.find('<')) {
    html.append(json.substr(0, at)).append("\\u003c");
    json.remove_prefix(at + 1);
  }
  html.append(json);
}

std::string page_around(std::string_view data) {
  std::string_view frame;
  std::string styles;
  std::string modules;
  for (const auto& [name, text] : web_files()) {
    if (name.ends_with(".html")) frame = text;
    if (name.ends_with(".css")) styles += text;
    if (name.ends_with(".js")) {
      modules += fmt::format(R"({}"page/{}":"{}")", modules.empty() ? "" : ",\n", name,
                             data_url("text/javascript", text));
    }
  }

  const std::size_t marker = frame.find(kPartsMarker);
  std::string html = fmt::format(
      "{}<style>\n{}</style>\n<script type=\"importmap\">{{\"imports\":{{\n{}}}}}</script>\n"
      "<script type=\"application/json\" id=\"data\">",
      frame.substr(0, marker), styles, modules);
  html.reserve(html.size() + data.size() + frame.size());
  append_script_safe(html, data);
  html.append("</script>").append(frame.substr(marker + kPartsMarker.size()));
  return html;
}

}  // namespace

std::string render_page(const Report& report) { return page_around(page_data(report, "")); }

std::string render_served_page(const Report& report, std::string_view stamp) {
  return page_around(page_data(report, stamp));
}

}  // namespace oddnote::report
