find_package(CLI11 REQUIRED)

# The commands are a library, so that the Python package can offer them too.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(oddnote_cli STATIC ${sources})
target_include_directories(oddnote_cli PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(oddnote_cli PUBLIC oddnote_scan oddnote_report oddnote_evaluate PRIVATE CLI11::CLI11)
# Only command.cpp sees CLI11, which is slow to optimise and never hot.
set_source_files_properties(command.cpp PROPERTIES COMPILE_OPTIONS -O1)

add_executable(oddnote main.cpp)
target_link_libraries(oddnote PRIVATE oddnote_cli)
set_target_properties(oddnote PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
