pkg_check_modules(HWY REQUIRED IMPORTED_TARGET libhwy)
oddnote_module(covers USES core stats linalg LIBRARIES PkgConfig::HWY)
