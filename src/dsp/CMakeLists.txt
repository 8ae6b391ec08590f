pkg_check_modules(AVUTIL REQUIRED IMPORTED_TARGET libavutil>=57.28)
pkg_check_modules(SOXR REQUIRED IMPORTED_TARGET soxr)
pkg_check_modules(HWY REQUIRED IMPORTED_TARGET libhwy)
oddnote_module(dsp USES core LIBRARIES PkgConfig::AVUTIL PkgConfig::SOXR PkgConfig::HWY)
# AVX2 is enough for these short loops, and results then agree on all recent x86 processors. Every kind of AVX-512
# and AVX10 has a lower bit.
if(NOT on_arm)
  target_compile_definitions(oddnote_dsp PRIVATE "HWY_DISABLED_TARGETS=(HWY_SSSE3|(HWY_AVX2-1))")
endif()
