find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
oddnote_module(labels USES core LIBRARIES Eigen3::Eigen fmt::fmt)
