find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
find_package(TBB REQUIRED)
oddnote_module(core LIBRARIES TBB::tbb Threads::Threads)
target_link_libraries(oddnote_core PUBLIC fmt::fmt)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS ODDNOTE_VERSION="${PROJECT_VERSION}")
# oneTBB's inline code would look like races to ThreadSanitizer; the file states its orderings instead.
set_source_files_properties(parallel.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)
