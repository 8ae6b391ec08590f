#include "notation/musicxml/part.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/text.hpp"
#include "notation/cursor.hpp"
#include "notation/pitch.hpp"

namespace oddnote::notation {
namespace {

// A child's number, if it is there and no larger than `limit`.
std::optional<double> child_number(pugi::xml_node node, const char* name, double limit) {
  const auto value = io::parse_number(node.child_value(name));
  return value && std::abs(*value) <= limit ? value : std::nullopt;
}

// Microtones go to the nearest semitone, and quarter tones towards the natural.
std::optional<int> written_pitch(pugi::xml_node pitch) {
  const std::string_view step = pitch.child_value("step");
  const auto octave = child_number(pitch, "octave", 10);
  if (step.size() != 1 || !is_note_letter(step[0]) || !octave) return std::nullopt;
  const double alter = child_number(pitch, "alter", kOctave).value_or(0);
  return letter_pitch(step[0]) + kOctave * (static_cast<int>(*octave) + 1) +
         static_cast<int>(std::copysign(std::ceil(std::abs(alter) - 0.5), alter));
}

bool has_tie(pugi::xml_node note, const char* type) {
  return !note.find_child_by_attribute("tie", "type", type).empty() ||
         !note.child("notations").find_child_by_attribute("tied", "type", type).empty();
}

void read_barline(pugi::xml_node barline, Signs& signs) {
  const pugi::xml_node repeat = barline.child("repeat");
  const std::string_view direction = repeat.attribute("direction").value();
  if (direction == "forward") signs.opens_repeat = true;
  if (direction == "backward") signs.plays = std::max(1, repeat.attribute("times").as_int(2));
  const pugi::xml_node ending = barline.child("ending");
  if (std::string_view(ending.attribute("type").value()) == "start") {
    signs.add_endings(ending.attribute("number").value());
  } else if (ending) {
    signs.double_bar = true;
  }
}

void read_sound(pugi::xml_node sound, Signs& signs) {
  signs.segno |= !sound.attribute("segno").empty();
  signs.coda |= !sound.attribute("coda").empty();
  signs.to_coda |= !sound.attribute("tocoda").empty();
  signs.fine |= !sound.attribute("fine").empty();
  signs.da_capo |= sound.attribute("dacapo").as_bool();
  signs.dal_segno |= !sound.attribute("dalsegno").empty();
}

}  // namespace

std::size_t PartReader::read_measure(pugi::xml_node content, const char* number, Signs& signs,
                                     Remarks& remarks) {
  Measure& measure = staff_.measures.emplace_back(Measure{.number = Cursor(number).number()});
  time_ = chord_time_ = 0;
  for (const pugi::xml_node node : content.children()) {
    const std::string_view name = node.name();
    if (name == "note") read_note(node, remarks);
    if (name == "attributes") read_attributes(node);
    if (name == "backup") time_ = std::max(0.0, time_ - length_of(node));
    if (name == "forward") time_ += length_of(node);
    if (name == "barline") read_barline(node, signs);
    if (name == "sound" || name == "direction")
      read_sound(name == "sound" ? node : node.child("sound"), signs);
    measure.length = std::max(measure.length, time_);
  }
  measure.metre = metre_;
  if (measure.length == 0) measure.length = metre_.bar_length();
  std::ranges::stable_sort(measure.notes, {}, &WrittenNote::offset);
  return measure.notes.size() + 1;
}

void PartReader::read_attributes(pugi::xml_node attributes) {
  if (const double divisions = child_number(attributes, "divisions", 1e9).value_or(0);
      divisions > kSameTime) {
    divisions_ = divisions;
  }
  if (const pugi::xml_node time = attributes.child("time")) {
    metre_ = {parse_beats(time.child_value("beats")),
              Cursor(time.child_value("beat-type")).number().value_or(0)};
  }
  if (const pugi::xml_node transpose = attributes.child("transpose")) {
    transposition_ = static_cast<int>(child_number(transpose, "chromatic", 10 * kOctave).value_or(0) +
                                      kOctave * child_number(transpose, "octave-change", 10).value_or(0));
  }
}

void PartReader::read_note(pugi::xml_node note, Remarks& remarks) {
  if (note.child("grace")) return;
  const double length = length_of(note);
  if (!note.child("chord")) {
    chord_time_ = time_;
    time_ += length;
  }
  if (!note.child("pitch") || note.child("cue") || note.child("staff").text().as_int(1) != 1) return;
  const auto pitch = written_pitch(note.child("pitch"));
  if (!pitch || length == 0) {
    return remarks.add("notes with no usable pitch or duration were skipped",
                       fmt::format("byte {}", note.offset_debug()));
  }
  if (note.child("lyric") && staff_.role == Role::unknown) staff_.role = Role::sung;
  staff_.measures.back().notes.push_back(
      {chord_time_, length, *pitch + transposition_, has_tie(note, "start"), has_tie(note, "stop")});
}

double PartReader::length_of(pugi::xml_node node) const {
  return std::max(0.0, child_number(node, "duration", 1e12).value_or(0)) / divisions_;
}

}  // namespace oddnote::notation
