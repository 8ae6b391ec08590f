find_path(BOOST_MATH_INCLUDE boost/math/distributions/normal.hpp REQUIRED)  # as headers alone
oddnote_module(stats USES core)
target_include_directories(oddnote_stats SYSTEM PRIVATE ${BOOST_MATH_INCLUDE})
