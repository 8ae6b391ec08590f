find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
oddnote_module(labels USES core stats dsp linalg LIBRARIES Eigen3::Eigen fmt::fmt)
target_link_libraries(oddnote_labels INTERFACE Eigen3::Eigen)  # the tests check derivatives
