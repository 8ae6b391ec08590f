pkg_check_modules(HWY REQUIRED IMPORTED_TARGET libhwy)
oddnote_module(align USES core LIBRARIES PkgConfig::HWY)
