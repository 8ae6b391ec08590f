#include "scan/load/new_items.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "dataset/chroma.hpp"
#include "dataset/listing.hpp"
#include "dataset/readers.hpp"
#include "io/archive.hpp"
#include "io/location.hpp"
#include "notation/notation.hpp"
#include "oddnote/oddnote.hpp"
#include "scan/load/file_type.hpp"
#include "scan/load/input.hpp"

namespace oddnote::scanning {
namespace {

bool reads_as_chroma(const Location& location) {
  try {
    dataset::parse_chroma(io::read_all(*io::open(location), notation::kMaxBytes));
    return true;
  } catch (const Error&) {
    return false;
  }
}

// Whether it may list items, rather than be one.
bool may_list_items(const Location& location, const Options& options) {
  if (!location.within.member.empty()) return false;
  const FileType type = type_of(location, options.versions);
  if (type == FileType::chroma) return !reads_as_chroma(location);
  if (type == FileType::other) return !location.within.bytes || !reads_as_notation(location, ".txt");
  const std::string extension = io::extension_of(location.name());
  return (extension == ".txt" || extension == ".json") && !reads_as_notation(location, extension);
}

// A file that is neither music nor a table is an item, so that it gets a verdict, unless its name promises
// a table.
std::optional<Dataset> as_table(const Location& location, const Options& options) {
  if (!may_list_items(location, options)) return std::nullopt;
  try {
    Dataset table = read_like_the_collection(options, [&](const Options& alike) {
      return location.within.bytes ? parse_table(*location.within.bytes, ".", alike)
                                   : read_dataset(location.file, alike);
    });
    return table.items.size() == 1 &&
                   table.items[0].location().name().filename() == location.name().filename() &&
                   !location.file.empty()
               ? std::nullopt
               : std::optional(std::move(table));
  } catch (const Error&) {
    if (is_named_as_table(location.file) || dataset::is_packed(location.file)) throw;
    return std::nullopt;
  }
}

// Among the files of a folder, text that holds no music is skipped. One that was named must get a verdict.
void refuse_other_text(Item& named, const Options& options) {
  const Location location = named.location();
  if (type_of(location, options.versions) != FileType::notation || starts_as_audio(location)) return;
  try {
    notation::read_notation(io::read_all(*io::open(location), notation::kMaxBytes),
                            io::extension_of(location.name()),
                            {.encoding = options.table.encoding, .path = location.name()});
  } catch (const Error& error) {
    named.fault = error.what();
    named.fault_rule = RuleId::unreadable_notation;
  }
}

}  // namespace

Dataset read_like_the_collection(const Options& options, const std::function<Dataset(const Options&)>& read) {
  Options alike = options;
  alike.table.root = alike.table.labels = alike.table.embeddings = "";
  try {
    return read(alike);
  } catch (const Error&) {
    alike.table = {.encoding = options.table.encoding};
    return read(alike);
  }
}

Dataset under_label(Dataset dataset, const std::string& label) {
  for (Item& item : dataset.items) {
    if (!label.empty()) item.labels = {label}, item.votes.clear();
  }
  return dataset;
}

Dataset read_new_items(std::span<const std::filesystem::path> inputs, const std::string& label,
                       const Options& options) {
  if (inputs.empty()) throw Error("there is nothing to check");
  Dataset files;
  std::vector<std::filesystem::path> collections;
  std::optional<Dataset> table;
  for (const auto& input : std::set<std::filesystem::path>(inputs.begin(), inputs.end())) {
    std::error_code ignored;
    const std::optional<Location> location = io::located(input);
    const bool is_file = location && io::exists(*location) && !std::filesystem::is_directory(input, ignored);
    if (!is_file && !std::filesystem::is_directory(input, ignored) &&
        input.native().find('{') == std::string::npos)
      throw Error(fmt::format("{}: there is no such file", input.string()));
    std::optional<Dataset> listed = is_file ? as_table(*location, options) : std::nullopt;
    if (is_file && !listed) {
      files.items.push_back(
          {.id = input, .file = std::filesystem::absolute(location->file), .within = location->within});
    } else {
      collections.push_back(input);
      table = std::move(listed);
    }
  }
  std::vector<Dataset> parts;
  if (collections.size() == 1 && table) {
    parts.push_back(std::move(*table));
  } else if (!collections.empty()) {
    parts.push_back(read_like_the_collection(
        options, [&](const Options& alike) { return read_dataset(collections, alike); }));
  }
  if (!files.items.empty())
    files =
        read_like_the_collection(options, [&](const Options& alike) { return named_as_told(files, alike); });
  if (parts.empty()) return under_label(std::move(files), label);
  Dataset& all = parts[0];
  if (!files.items.empty() && all.form != Dataset::Form::files && all.form != Dataset::Form::folder)
    throw Error("files and a table of sequences or features cannot be checked in one call");
  for (Item& item : files.items) {
    if (all.form == Dataset::Form::folder) refuse_other_text(item, options);
  }
  std::ranges::move(files.items, std::back_inserter(all.items));
  return under_label(std::move(all), label);
}

Dataset read_new_bytes(std::string bytes, const std::string& id, const std::string& label,
                       const Options& options) {
  const Location location{{}, {.bytes = std::make_shared<const std::string>(std::move(bytes))}};
  return under_label(
      as_table(location, options).value_or(Dataset{.items = {{.id = id, .within = location.within}}}), label);
}

}  // namespace oddnote::scanning
