# Compiles the files in web/ into the program, as `web_files()` of web_files.hpp.
file(GLOB web_files CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/web/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${web_files})

set(entries "")
foreach(web_file IN LISTS web_files)
  get_filename_component(name ${web_file} NAME)
  file(READ ${web_file} text)
  # The page holds each script as a data URL, against which a relative import cannot be resolved.
  string(REPLACE "from \"./" "from \"page/" text "${text}")
  string(APPEND entries "    {\"${name}\", R\"web(${text})web\"},\n")
endforeach()

configure_file(${CMAKE_CURRENT_LIST_DIR}/web_files.cpp.in web_files.cpp @ONLY)
target_sources(oddnote_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/web_files.cpp)
