find_package(pugixml REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(LIBZIP REQUIRED IMPORTED_TARGET libzip)  # its own CMake config needs its programs too
oddnote_module(notation USES core io LIBRARIES pugixml::pugixml nlohmann_json::nlohmann_json PkgConfig::LIBZIP)
