find_package(SQLite3 REQUIRED)  # the name of its target depends on CMake's version
oddnote_module(cache USES io LIBRARIES ${SQLite3_LIBRARIES})
target_include_directories(oddnote_cache SYSTEM PRIVATE ${SQLite3_INCLUDE_DIRS})
