#include "audio/probe.hpp"

#include <set>

#include "audio/decode/container.hpp"
#include "io/text.hpp"

namespace oddnote::audio {
namespace {

constexpr int kSampledPackets = 200;

// From the bit rate of the first packets.
double estimated_seconds(Container& container) {
  const auto packet = own(ffmpeg().av_packet_alloc());
  double ticks = 0, bytes = 0;
  int count = 0;
  for (; count < kSampledPackets && container.read(*packet) == 0; ++count) {
    ticks += double(packet->duration);
    bytes += packet->size;
  }
  const double seconds = ticks * av_q2d(container.stream().time_base);
  if (count < kSampledPackets || bytes == 0) return seconds;
  return seconds * (double(container.size()) - double(container.first_packet_offset())) / bytes;
}

}  // namespace

Probed probe(const io::ByteSource& file) {
  const LogTrap quiet;
  Container container(file, Container::LeadingTags::read);
  Probed probed;
  std::set<std::string> keys;
  for (const AVDictionary* tags :
       {container.tags(), static_cast<const AVDictionary*>(container.stream().metadata)}) {
    for (const AVDictionaryEntry* tag = nullptr; (tag = av_dict_get(tags, "", tag, AV_DICT_IGNORE_SUFFIX));) {
      const std::string key = io::lower(io::decode_text(tag->key)), value = io::decode_text(tag->value);
      if (!io::trim(value).empty() && keys.insert(key).second) probed.tags.emplace_back(key, io::trim(value));
    }
  }
  probed.seconds = container.header_seconds() > 0 ? container.header_seconds() : estimated_seconds(container);
  return probed;
}

}  // namespace oddnote::audio
