find_package(ICU REQUIRED COMPONENTS uc)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
find_library(CSV_LIBRARY csv REQUIRED)
oddnote_module(io USES core LIBRARIES ICU::uc PkgConfig::XXHASH ${CSV_LIBRARY})
