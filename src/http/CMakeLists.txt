# cpp-httplib brings OpenSSL and Brotli with it, which every command would wait for. So the one file that calls it
# is a plug-in, whose bytes the program carries and loads when it first serves.
pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET cpp-httplib)
add_library(oddnote_http_plugin MODULE plugin.cpp)
target_include_directories(oddnote_http_plugin PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(oddnote_http_plugin PRIVATE PkgConfig::HTTPLIB)
set_target_properties(oddnote_http_plugin PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

set(plugin ${CMAKE_CURRENT_BINARY_DIR}/liboddnote_http_plugin.so)
configure_file(plugin_bytes.c.in plugin_bytes.c @ONLY)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/plugin_bytes.c PROPERTIES OBJECT_DEPENDS ${plugin})

add_library(oddnote_http STATIC load.cpp ${CMAKE_CURRENT_BINARY_DIR}/plugin_bytes.c)
add_dependencies(oddnote_http oddnote_http_plugin)
target_link_libraries(oddnote_http PUBLIC oddnote_core PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(oddnote_http PROPERTIES C_COMPILER_LAUNCHER "")  # ccache does not see what is included
