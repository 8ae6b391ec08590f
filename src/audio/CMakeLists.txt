pkg_check_modules(FFMPEG REQUIRED libavformat>=59.27 libavcodec>=59.37)
pkg_check_modules(HWY REQUIRED IMPORTED_TARGET libhwy)
pkg_check_modules(AVUTIL REQUIRED IMPORTED_TARGET libavutil>=57.28)
pkg_check_modules(CURL REQUIRED libcurl)
oddnote_module(audio USES io dsp LIBRARIES PkgConfig::AVUTIL PkgConfig::HWY ${CMAKE_DL_LIBS})
# These three are loaded on first use, so only their headers are needed here.
target_include_directories(oddnote_audio SYSTEM PRIVATE
  ${FFMPEG_INCLUDE_DIRS} ${CURL_INCLUDE_DIRS} ${PROJECT_SOURCE_DIR}/third_party/onnxruntime)
