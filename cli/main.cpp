#include "cli/run.hpp"

int main(int argc, char** argv) { return oddnote::cli::run(argc, argv); }
