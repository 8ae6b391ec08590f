# oddnote_module(NAME [USES module...] [LIBRARIES library...])
#
# Makes the static library oddnote_NAME from every source below the calling folder. USES names modules
# of lower levels; LIBRARIES names third-party code, which stays private to the module.
function(oddnote_module name)
  cmake_parse_arguments(ARG "" "" "USES;LIBRARIES" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(oddnote_${name} STATIC ${sources})
  target_include_directories(oddnote_${name} PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  list(TRANSFORM ARG_USES PREPEND oddnote_)
  target_link_libraries(oddnote_${name} PUBLIC ${ARG_USES} PRIVATE ${ARG_LIBRARIES})

  # Highway includes a kernel's file once per instruction set, so it must be a translation unit of its own.
  list(FILTER sources INCLUDE REGEX "_simd\\.cpp$")
  set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
