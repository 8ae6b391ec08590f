oddnote_module(scan USES dataset verdicts notation cache align audio labels groups repeats damage covers)

# Cached summaries are keyed by the code that made them, so that no change to it can meet stale ones.
file(GLOB_RECURSE extractor CONFIGURE_DEPENDS ../audio/*pp ../dsp/*pp ../core/*.hpp load/clip_reader.cpp)
set(digest ${CMAKE_CURRENT_BINARY_DIR}/extractor_digest.inc)
add_custom_command(
  OUTPUT ${digest}
  COMMAND ${CMAKE_COMMAND} "-DINPUTS=${extractor}" -DOUTPUT=${digest} -P ${PROJECT_SOURCE_DIR}/cmake/Digest.cmake
  DEPENDS ${extractor}
  VERBATIM)
add_custom_target(extractor_digest DEPENDS ${digest})
add_dependencies(oddnote_scan extractor_digest)
add_dependencies(generated extractor_digest)
target_include_directories(oddnote_scan PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
