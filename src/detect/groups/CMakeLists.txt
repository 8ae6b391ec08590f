pkg_check_modules(HWY REQUIRED IMPORTED_TARGET libhwy)
oddnote_module(groups USES core stats align notation LIBRARIES PkgConfig::HWY)
