#pragma once

#include <string>

#include "oddnote/oddnote.hpp"

namespace oddnote::report {

std::string items_csv(const Report& report);
std::string findings_csv(const Report& report);

/// A feature table (CSV) or a sequence table (TSV) that a scan reads back. Several labels share a cell.
std::string extracted_table(const Extracted& extracted, std::string_view label_separator);

/// A sequence as its symbols' names between spaces.
std::string sequence_text(const Sequence& sequence, std::span<const std::string> vocabulary);

}  // namespace oddnote::report
