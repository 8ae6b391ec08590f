pkg_check_modules(HWY REQUIRED IMPORTED_TARGET libhwy)
pkg_check_modules(AVUTIL REQUIRED IMPORTED_TARGET libavutil>=57.28)
oddnote_module(align USES core LIBRARIES PkgConfig::HWY PkgConfig::AVUTIL)
