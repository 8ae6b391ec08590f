#include "cli/alignment_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <vector>

#include "cli/terminal.hpp"
#include "core/wording.hpp"
#include "io/text.hpp"

namespace oddnote::cli {
namespace {

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) != 0x80; }

std::size_t character_count(std::string_view text) {
  return std::size_t(std::ranges::count_if(text, starts_character));
}

// A long id keeps its end, where a file's name is.
std::string shortened_id(std::string_view id, std::size_t most) {
  std::string whole = io::printable(id);
  if (character_count(whole) <= most) return whole;
  std::string_view end = whole;
  while (character_count(end) >= most || !starts_character(end.front())) end.remove_prefix(1);
  return "…" + std::string(end);
}

class AlignmentView {
 public:
  AlignmentView(const GroupAlignment& group, std::span<const std::string> vocabulary, std::size_t width)
      : group_(group), vocabulary_(vocabulary), width_(width), cell_widths_(group.consensus.size()) {
    for (const auto& member : group.members) {
      id_width_ = std::max(id_width_, character_count(shortened_id(member.id, width / 3)));
      has_shifts_ |= member.key_shift != 0;
      for (std::size_t k = 0; k < cell_widths_.size(); ++k) {
        cell_widths_[k] = std::max(cell_widths_[k], character_count(name_of(member.row[k])));
      }
    }
  }

  std::string text() const {
    const std::string label = group_.label.empty() ? "(no label)" : io::printable(group_.label);
    std::string text =
        fmt::format("{}: {} in {}\n", painted(label, Colour::bold),
                    counted(group_.members.size(), "sequence"), counted(cell_widths_.size(), "column"));
    for (std::size_t start = 0, end = 0; start < cell_widths_.size(); start = end) {
      end = block_end(start);
      text +=
          '\n' + painted(margin(fmt::format("column {}", start + 1), "agrees", "key"), Colour::dim) + '\n';
      text +=
          painted(margin("consensus", "", "") + cells(group_.consensus, start, end, false), Colour::bold) +
          '\n';
      for (const auto& member : group_.members) {
        text += margin(shortened_id(member.id, width_ / 3), fmt::format("{:.0f}%", 100 * member.agreement),
                       member.key_shift == 0 ? "" : fmt::format("{:+}", member.key_shift));
        text += cells(member.row, start, end, true) + '\n';
      }
    }
    return text;
  }

 private:
  // Chords are written short: `F#m`, `C`.
  std::string name_of(Symbol symbol) const {
    if (symbol == kAlignmentGap) return ".";
    const std::string name = symbol_name(group_.alphabet, symbol, vocabulary_);
    if (group_.alphabet != Alphabet::chords) return io::printable(name);
    return name.substr(0, name.find(':')) + (name.ends_with("min") ? "m" : "");
  }

  std::string margin(const std::string& id, std::string_view agreement, std::string_view shift) const {
    const std::string padding(id_width_ - std::min(id_width_, character_count(id)), ' ');
    return fmt::format("{}{} {:>6}{}", id, padding, agreement,
                       has_shifts_ ? fmt::format(" {:>3}", shift) : "");
  }

  // A block has at least one column, however narrow the terminal.
  std::size_t block_end(std::size_t start) const {
    std::size_t used = margin("", "", "").size() + kGutter.size() + cell_widths_[start] + 1;
    std::size_t end = start + 1;
    while (end < cell_widths_.size() && (used += cell_widths_[end] + 1) <= width_) ++end;
    return end;
  }

  std::string cells(std::span<const Symbol> row, std::size_t start, std::size_t end, bool compare) const {
    std::string text(kGutter);
    for (std::size_t k = start; k < end; ++k) {
      const std::string name = name_of(row[k]);
      const bool differs = row[k] != kAlignmentGap && row[k] != group_.consensus[k];
      const Colour colour = row[k] == kAlignmentGap ? Colour::dim : differs ? Colour::red : Colour::green;
      text.append(cell_widths_[k] - character_count(name), ' ');
      text += compare ? painted(name, colour) : name;
      text += differs && !uses_colour() ? '*' : ' ';
    }
    if (text.ends_with(' ')) text.pop_back();
    return text;
  }

  static constexpr std::string_view kGutter = "  ";

  const GroupAlignment& group_;
  std::span<const std::string> vocabulary_;
  std::size_t width_;
  std::vector<std::size_t> cell_widths_;
  std::size_t id_width_ = std::string_view("column 10000").size();
  bool has_shifts_ = false;
};

}  // namespace

std::string alignment_view(const GroupAlignment& group, std::span<const std::string> vocabulary,
                           std::size_t width) {
  return AlignmentView(group, vocabulary, width).text();
}

}  // namespace oddnote::cli
