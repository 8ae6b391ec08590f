// A program that knows only the installed library: prints the flagged items of a collection.
#include <iostream>
#include <oddnote/oddnote.hpp>

int main(int argc, char** argv) try {
  if (argc != 3) return 2;
  const oddnote::Report report = oddnote::scan(oddnote::read_dataset(argv[1]));
  oddnote::write_report(report, argv[2]);
  for (const auto& item : report.items) {
    if (item.flagged) std::cout << item.id << ' ' << item.suggested_label << '\n';
  }
} catch (const oddnote::Error& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
