# Debian ships cpp-httplib as a library with a pkg-config file. Elsewhere it is one header.
pkg_check_modules(HTTPLIB QUIET IMPORTED_TARGET cpp-httplib)
oddnote_module(http USES core)
if(HTTPLIB_FOUND)
  target_link_libraries(oddnote_http PRIVATE PkgConfig::HTTPLIB)
else()
  find_path(HTTPLIB_INCLUDE httplib.h REQUIRED)
  target_include_directories(oddnote_http SYSTEM PRIVATE ${HTTPLIB_INCLUDE})
endif()
