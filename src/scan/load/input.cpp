// Recognises the kind of input.
#include <fmt/core.h>

#include "core/parallel.hpp"
#include "dataset/npy.hpp"
#include "dataset/readers.hpp"
#include "io/file.hpp"
#include "notation/fasta.hpp"
#include "notation/notation.hpp"
#include "oddnote/oddnote.hpp"
#include "scan/load/file_type.hpp"

namespace oddnote {
namespace scanning {
namespace {

Dataset fasta_dataset(const std::filesystem::path& file) {
  const notation::Fasta fasta = notation::read_fasta(io::read_file(file, notation::kMaxBytes));
  Dataset dataset{.form = Dataset::Form::sequences, .vocabulary = fasta.vocabulary};
  const bool aligned = fasta.has_gaps();
  for (const auto& record : fasta.records) {
    Item& item = dataset.items.emplace_back(Item{.id = record.id});
    if (!record.label.empty()) item.labels = {record.label};
    dataset.sequences.push_back(fasta.sequence(record));
    if (aligned) dataset.aligned.push_back(record.row);
  }
  return dataset;
}

Dataset one_file_dataset(const std::filesystem::path& file) {
  return {.items = {Item{.id = file.filename(), .file = file}}};
}

// A `.txt` file may be a table or a chord sheet. Only a table has a header that says what its columns are.
Dataset text_dataset(const std::filesystem::path& file, const Options& options) {
  try {
    Dataset table = dataset::read_table(file, options.table);
    if (table.form != Dataset::Form::features || table.source.label_column || table.features.columns > 2)
      return table;
  } catch (const Error& table_error) {
    try {
      notation::read_notation(io::read_file(file, notation::kMaxBytes), ".txt", {});
    } catch (const Error&) {
      throw table_error;
    }
  }
  return one_file_dataset(file);
}

Dataset recognise(const std::filesystem::path& input, const Options& options) {
  std::error_code ignored;
  if (std::filesystem::is_directory(input, ignored)) {
    return dataset::read_folder(
        input, [&](const auto& file) { return type_of({file}, options.versions) != FileType::other; });
  }
  const std::string start = first_bytes({input}), extension = extension_of(input);
  if (start.starts_with(dataset::kNpyMagic)) return dataset::read_matrix(input, options.table);
  if (extension == ".csv" || extension == ".tsv") return dataset::read_table(input, options.table);
  if (notation::has_fasta_extension(extension) || notation::looks_like_fasta(start))
    return fasta_dataset(input);
  if (extension == ".txt" || extension == ".tab") return text_dataset(input, options);
  return type_of({input}, false) == FileType::other ? dataset::read_table(input, options.table)
                                                    : one_file_dataset(input);
}

}  // namespace
}  // namespace scanning

Dataset parse_table(std::string bytes, const std::filesystem::path& folder, const Options& options) {
  const auto kept = std::make_shared<const std::string>(bytes);
  Dataset dataset = dataset::table_dataset(
      std::move(bytes), std::filesystem::weakly_canonical(std::filesystem::absolute(folder / "")),
      options.table);
  dataset.source.table = kept;
  return dataset;
}

Dataset read_dataset(std::span<const std::filesystem::path> inputs, const Options& options) {
  if (inputs.size() != 1) throw Error("name one input");
  return read_dataset(inputs[0], options);
}

Dataset read_dataset(const std::filesystem::path& input, const Options& options) {
  if (input.empty()) throw Error("the path of the input is empty");
  // Links among the folders are resolved, so that `..` in a manifest means what the system makes of it.
  const std::filesystem::path absolute = std::filesystem::absolute(input);
  std::error_code error;
  std::filesystem::path path = std::filesystem::canonical(absolute, error);
  if (!error && !std::filesystem::is_directory(path))
    path = std::filesystem::canonical(absolute.parent_path()) / absolute.filename();
  Dataset dataset;
  try {
    if (error) throw Error(error.message());
    run_with(options.threads, options.monitor, [&] {
      begin_stage("Listing");
      dataset = scanning::recognise(path, options);
    });
  } catch (const Error& cause) {
    throw Error(fmt::format("{}: {}", input.string(), cause.what()));
  }
  dataset.name = input;
  dataset.source.path = path;
  return dataset;
}

}  // namespace oddnote
