find_package(ICU REQUIRED COMPONENTS uc)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
find_package(nlohmann_json REQUIRED)
oddnote_module(io USES core LIBRARIES ICU::uc PkgConfig::XXHASH nlohmann_json::nlohmann_json)
