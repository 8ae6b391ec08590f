#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "notation/chords/timed.hpp"
#include "notation/limits.hpp"
#include "notation/readers.hpp"
#include "oddnote/error.hpp"

namespace oddnote::notation {
namespace {

using Json = nlohmann::json;

void check_json_limits(std::string_view text) {
  std::size_t values = 0;
  std::size_t depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\\') ++at;
    if (c == '"') in_string = !in_string;
    if (in_string) continue;
    if (c == ',' || c == '[' || c == '{') check_limit(++values, kMaxNodes, "JSON values");
    if (c == '[' || c == '{') check_limit(++depth, kMaxNesting, "levels of JSON values");
    if ((c == ']' || c == '}') && depth > 0) --depth;
  }
}

Json parse_json(std::string_view text) {
  check_json_limits(text);
  try {
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    throw Error(fmt::format("byte {}: malformed JSON", error.byte));
  } catch (const Json::out_of_range&) {
    throw Error("a number in the JSON is out of range");
  }
}

// Null if `object` is no object or has no such member.
const Json& member(const Json& object, const char* name) {
  static const Json null;
  const auto found = object.find(name);
  return found == object.end() ? null : *found;
}

// Observations are a list of objects, or one object of parallel lists.
const Json& observed(const Json& data, std::size_t index, const char* name) {
  if (data.is_array()) return member(data[index], name);
  const Json& list = member(data, name);
  return list.is_array() && index < list.size() ? list[index] : list;
}

Piece read_annotation(const Json& data) {
  std::vector<TimedLabel> labels;
  Remarks remarks;
  const std::size_t count = data.is_array() ? data.size() : member(data, "value").size();
  for (std::size_t index = 0; index < count; ++index) {
    const Json& time = observed(data, index, "time");
    const Json& duration = observed(data, index, "duration");
    const Json& value = observed(data, index, "value");
    if (!time.is_number() || !value.is_string()) {
      remarks.add("observations with no time or chord were skipped", fmt::format("number {}", index + 1));
      continue;
    }
    const auto start = time.get<double>();
    labels.push_back({start, start + (duration.is_number() ? duration.get<double>() : 0),
                      value.get_ref<const std::string&>()});
  }
  return timed_chords(std::move(labels), std::move(remarks));
}

}  // namespace

std::vector<Piece> read_jams(std::string_view text, const ReadOptions& /*options*/) {
  const Json jams = parse_json(text);
  std::vector<const Json*> chord_data;
  for (const Json& annotation : member(jams, "annotations")) {
    const Json& space = member(annotation, "namespace");
    if (space == "chord" || space == "chord_harte") chord_data.push_back(&member(annotation, "data"));
  }
  if (chord_data.empty()) throw Error("there is no annotation in the namespace chord or chord_harte");
  return read_each(chord_data.size(), [&](std::size_t index) { return read_annotation(*chord_data[index]); });
}

}  // namespace oddnote::notation
