#pragma once

namespace oddnote::cli {

/// The whole command line. Returns the exit code.
int run(int argc, char** argv);

}  // namespace oddnote::cli
