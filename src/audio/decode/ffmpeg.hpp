#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
}

#include <memory>
#include <new>

namespace oddnote::audio {

struct FfmpegDeleter {
  void operator()(AVIOContext* io) const;
  void operator()(AVFormatContext* format) const;
  void operator()(AVCodecContext* codec) const;
  void operator()(AVPacket* packet) const;
  void operator()(AVFrame* frame) const;
};

template <class Object>
using Owned = std::unique_ptr<Object, FfmpegDeleter>;

/// Takes what one of FFmpeg's allocators returned.
template <class Object>
Owned<Object> own(Object* object) {
  if (object == nullptr) throw std::bad_alloc();
  return Owned<Object>(object);
}

/// While it lives, what FFmpeg logs on this thread is counted instead of printed.
class LogTrap {
 public:
  LogTrap();
  ~LogTrap();
  LogTrap(const LogTrap&) = delete;
  LogTrap& operator=(const LogTrap&) = delete;

  /// Whether an error was logged since the last call.
  bool take_error();

 private:
  static void receive(void* source, int level, const char* format, va_list arguments);

  LogTrap* outer_;
  bool error_ = false;
};

}  // namespace oddnote::audio
