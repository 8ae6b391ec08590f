find_package(SQLite3 REQUIRED)
oddnote_module(cache USES io LIBRARIES SQLite::SQLite3)
