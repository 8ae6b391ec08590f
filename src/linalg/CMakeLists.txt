pkg_check_modules(HWY REQUIRED IMPORTED_TARGET libhwy)
oddnote_module(linalg USES core dsp LIBRARIES PkgConfig::HWY)
