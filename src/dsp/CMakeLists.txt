pkg_check_modules(AVUTIL REQUIRED IMPORTED_TARGET libavutil>=57.28)
pkg_check_modules(SOXR REQUIRED IMPORTED_TARGET soxr)
pkg_check_modules(HWY REQUIRED IMPORTED_TARGET libhwy)
oddnote_module(dsp USES core LIBRARIES PkgConfig::AVUTIL PkgConfig::SOXR PkgConfig::HWY)
