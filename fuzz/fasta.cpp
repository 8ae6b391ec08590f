#include "notation/fasta.hpp"

#include "checks.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return oddnote::fuzz::run(data, size, [](std::string_view bytes) {
    const auto fasta = oddnote::notation::read_fasta(std::string(bytes));
    for (const auto& record : fasta.records)
      oddnote::fuzz::check(fasta.sequence(record), fasta.vocabulary.size());
    oddnote::fuzz::require(oddnote::notation::write_fasta(fasta).starts_with('>'));
  });
}
