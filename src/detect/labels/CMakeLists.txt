find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
pkg_check_modules(HWY REQUIRED IMPORTED_TARGET libhwy)
oddnote_module(labels USES core stats dsp LIBRARIES Eigen3::Eigen fmt::fmt PkgConfig::HWY)
target_link_libraries(oddnote_labels INTERFACE Eigen3::Eigen)  # the tests check derivatives
