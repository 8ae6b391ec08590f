pkg_check_modules(FFMPEG REQUIRED libavformat>=59.27 libavcodec>=59.37)
pkg_check_modules(HWY REQUIRED IMPORTED_TARGET libhwy)
pkg_check_modules(AVUTIL REQUIRED IMPORTED_TARGET libavutil>=57.28)
oddnote_module(audio USES io dsp LIBRARIES PkgConfig::AVUTIL PkgConfig::HWY ${CMAKE_DL_LIBS})
target_include_directories(oddnote_audio SYSTEM PRIVATE ${FFMPEG_INCLUDE_DIRS})  # loaded on first use
