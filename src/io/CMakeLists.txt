find_package(ICU REQUIRED COMPONENTS uc)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(LIBARCHIVE REQUIRED IMPORTED_TARGET libarchive>=3.4)
find_package(ZLIB REQUIRED)
oddnote_module(io USES core
  LIBRARIES ICU::uc PkgConfig::XXHASH nlohmann_json::nlohmann_json PkgConfig::LIBARCHIVE ZLIB::ZLIB)
if(APPLE)  # its C++ library cannot parse a floating-point number without a locale
  find_package(FastFloat REQUIRED)
  target_link_libraries(oddnote_io PRIVATE FastFloat::fast_float)
endif()
