# The extension module. `pip install` builds it; so does the ordinary build when ODDNOTE_PYTHON is on, which
# leaves a package that can be imported in build/PRESET/python.
option(ODDNOTE_PYTHON "Build the Python package with the nanobind of Python_EXECUTABLE" OFF)
if(NOT ODDNOTE_PYTHON AND NOT SKBUILD)
  return()
endif()

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
nanobind_add_module(_core STABLE_ABI NB_SUPPRESS_WARNINGS ${sources})
target_link_libraries(_core PRIVATE oddnote_cli oddnote_evaluate)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/oddnote)
install(TARGETS _core LIBRARY DESTINATION oddnote COMPONENT python EXCLUDE_FROM_ALL)

file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} oddnote/*.py)
foreach(module IN LISTS modules)
  configure_file(${module} ${module} COPYONLY)
endforeach()
