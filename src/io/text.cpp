#include "io/text.hpp"

#include <fmt/format.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <charconv>

#include "io/encoding.hpp"

#ifndef __cpp_lib_to_chars  // libc++ reads only integers
#include <fast_float/fast_float.h>
#endif

namespace oddnote::io {
namespace {

constexpr std::string_view kBlanks = " \t\r\n\v\f";
constexpr UChar32 kStrayBytes = 0x10FF00;
constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

// The code point at `at`, negative if the bytes there are not UTF-8; moves `at` past it.
UChar32 next_code_point(std::string_view text, std::size_t& at) {
  UChar32 point = 0;
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  U8_NEXT(bytes, at, text.size(), point);
  return point;
}

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; });
}

}  // namespace

std::string decode_text(std::string bytes) { return decode(std::move(bytes), {}).text; }

std::string_view trim(std::string_view text) {
  for (std::size_t size = std::string_view::npos; size != text.size();) {
    size = text.size();
    text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
    text.remove_suffix(text.size() - (text.find_last_not_of(kBlanks) + 1));
    if (text.starts_with(kNoBreakSpace)) text.remove_prefix(2);
    if (text.ends_with(kNoBreakSpace)) text.remove_suffix(2);
  }
  return text;
}

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return result;
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const auto* end = std::find_if(text.begin(), text.end(), [](char c) { return c == '\n' || c == '\r'; });
    lines.emplace_back(text.begin(), end);
    text.remove_prefix(lines.back().size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
  }
  return lines;
}

std::vector<std::string_view> split_words(std::string_view text) {
  const auto blank = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
  std::vector<std::string_view> words;
  for (const auto* at = text.begin(); (at = std::find_if_not(at, text.end(), blank)) != text.end();) {
    at += words.emplace_back(at, std::find_if(at, text.end(), blank)).size();
  }
  return words;
}

std::optional<double> parse_number(std::string_view text) {
#ifdef __cpp_lib_to_chars
  using std::from_chars;
#else
  using fast_float::from_chars;
#endif
  double value = 0;
  const auto whole = [&] {
    const auto [end, error] = from_chars(text.begin(), text.end(), value);
    return error == std::errc() && end == text.end();
  };
  if (whole()) return value;
  text = trim(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  return whole() ? std::optional(value) : std::nullopt;
}

std::string normalised(std::string_view text, Form form) {
  if (is_ascii(text)) return std::string(text);
  UErrorCode status = U_ZERO_ERROR;
  const auto* normalizer =
      icu::Normalizer2::getInstance(nullptr, form == Form::compatible ? "nfkc" : "nfc",
                                    form == Form::decomposed ? UNORM2_DECOMPOSE : UNORM2_COMPOSE, status);
  std::string result;
  return normalizer->normalize(icu::UnicodeString::fromUTF8(text), status).toUTF8String(result);
}

std::string spelling_key(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  const auto folded = icu::Normalizer2::getNFKCCasefoldInstance(status)->normalize(
      icu::UnicodeString::fromUTF8(text), status);
  icu::UnicodeString kept;
  for (int at = 0; at < folded.length(); at = folded.moveIndex32(at, 1)) {
    if ((U_GET_GC_MASK(folded.char32At(at)) & (U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK)) != 0)
      kept.append(folded.char32At(at));
  }
  std::string key;
  return kept.toUTF8String(key);
}

std::string escape_bytes(std::string_view bytes) {
  if (is_ascii(bytes)) return std::string(bytes);
  std::string text;
  for (std::size_t at = 0; at < bytes.size();) {
    const std::size_t start = at;
    const bool valid = next_code_point(bytes, at) >= 0;
    for (const char byte : bytes.substr(start, at - start)) {
      if (valid) {
        text += byte;
      } else {
        icu::UnicodeString(kStrayBytes + static_cast<unsigned char>(byte)).toUTF8String(text);
      }
    }
  }
  return text;
}

std::string unescape_bytes(std::string_view text) {
  if (text.find('\xF4') == std::string_view::npos) return std::string(text);
  std::string bytes;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    if (const UChar32 point = next_code_point(text, at); point >= kStrayBytes + 0x80) {
      bytes += static_cast<char>(point - kStrayBytes);
    } else {
      bytes += text.substr(start, at - start);
    }
  }
  return bytes;
}

std::string printable(std::string_view text) {
  std::string result;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    const UChar32 point = next_code_point(text, at);
    const std::string_view bytes = text.substr(start, at - start);
    if (point == '\n') {
      result += "\\n";
    } else if (point < 0 || u_charType(point) == U_CONTROL_CHAR ||
               u_hasBinaryProperty(point, UCHAR_BIDI_CONTROL)) {
      for (const char byte : bytes) result += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
    } else {
      result += bytes;
    }
  }
  return result;
}

}  // namespace oddnote::io
