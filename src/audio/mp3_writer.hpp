#pragma once

#include <span>
#include <string>

namespace oddnote::audio {

/// A small MP3 file of mono `samples` at `rate`. Throws `Error` if FFmpeg was built without an MP3 encoder.
std::string encode_mp3(std::span<const float> samples, int rate);

}  // namespace oddnote::audio
