pkg_check_modules(FFMPEG REQUIRED IMPORTED_TARGET libavformat>=59.27 libavcodec>=59.37 libavutil>=57.28)
pkg_check_modules(HWY REQUIRED IMPORTED_TARGET libhwy)
oddnote_module(audio USES io dsp LIBRARIES PkgConfig::FFMPEG PkgConfig::HWY ${CMAKE_DL_LIBS})
