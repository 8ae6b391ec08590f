#pragma once

#include <pugixml.hpp>

#include "notation/melody/staff.hpp"
#include "notation/remarks.hpp"

namespace oddnote::notation {

/// Reads the top staff of one MusicXML part, measure by measure, at sounding pitch.
class PartReader {
 public:
  PartReader(int number, Role role) : staff_{.number = number, .role = role} {}

  /// `content` holds the measure's notes. `signs` is shared by all parts, since files often mark only one.
  /// Returns the number of notes and bars added.
  std::size_t read_measure(pugi::xml_node content, const char* number, Signs& signs, Remarks& remarks);
  Staff take_staff() { return std::move(staff_); }

 private:
  void read_attributes(pugi::xml_node attributes);
  void read_note(pugi::xml_node note, Remarks& remarks);
  double length_of(pugi::xml_node node) const;

  Staff staff_;
  Metre metre_;
  double divisions_ = 1;  // of a quarter note
  int transposition_ = 0;
  double time_ = 0;
  double chord_time_ = 0;  // the onset of the last note that was not marked <chord/>
};

}  // namespace oddnote::notation
