oddnote_module(scan USES dataset verdicts notation cache align audio labels groups repeats damage covers versions)

# Cached results are keyed by the code that made them, so that no change to it can meet stale ones.
function(source_digest name)
  set(digest ${CMAKE_CURRENT_BINARY_DIR}/${name}.inc)
  add_custom_command(
    OUTPUT ${digest}
    COMMAND ${CMAKE_COMMAND} "-DINPUTS=${ARGN}" -DOUTPUT=${digest} -P ${PROJECT_SOURCE_DIR}/cmake/Digest.cmake
    DEPENDS ${ARGN}
    VERBATIM)
  add_custom_target(${name} DEPENDS ${digest})
  add_dependencies(oddnote_scan ${name})
  add_dependencies(generated ${name})
endfunction()

file(GLOB_RECURSE extractor CONFIGURE_DEPENDS ../audio/*pp ../dsp/*pp ../core/*.hpp load/clip_reader.cpp)
file(GLOB comparer CONFIGURE_DEPENDS ../detect/repeats/*pp clip_comparer.cpp)
source_digest(extractor_digest ${extractor})
source_digest(comparer_digest ${extractor} ${comparer})
target_include_directories(oddnote_scan PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
