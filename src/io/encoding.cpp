#include "io/encoding.hpp"

#include <fmt/format.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <unicode/ustring.h>
#include <unicode/utf8.h>

#include "oddnote/error.hpp"

namespace oddnote::io {
namespace {

// It stops at what it cannot convert, where ICU's default would put a substitute.
icu::LocalUConverterPointer strict_converter(const std::string& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  icu::LocalUConverterPointer converter(ucnv_open(encoding.c_str(), &status));
  if (U_FAILURE(status)) throw Error(fmt::format("--encoding: unknown encoding '{}'", encoding));
  const UConverterType type = ucnv_getType(converter.getAlias());
  if (type == UCNV_UTF16 || type == UCNV_UTF32)
    throw Error(fmt::format("--encoding: with no byte-order mark, say '{0}le' or '{0}be'", encoding));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  ucnv_setFromUCallBack(converter.getAlias(), UCNV_FROM_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  return converter;
}

bool is_utf8(std::string_view bytes) {
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, bytes.data(), static_cast<std::int32_t>(bytes.size()), &status);
  return status != U_INVALID_CHAR_FOUND;
}

std::string encoded(const std::string& text, const std::string& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  std::string bytes(4 * text.size() + 16, '\0');
  bytes.resize(icu::UnicodeString::fromUTF8(text).extract(
      bytes.data(), static_cast<std::int32_t>(bytes.size()), strict_converter(encoding).getAlias(), status));
  if (U_FAILURE(status))
    throw Error(fmt::format("'{}' cannot be written in {}; save the table as UTF-8 first", text, encoding));
  return bytes;
}

}  // namespace

// Not by a statistical detector: uchardet and ICU's both take UTF-8 with few accents for a legacy encoding.
Decoded decode(std::string bytes, std::string_view encoding) {
  UErrorCode status = U_ZERO_ERROR;
  std::int32_t mark = 0;
  const auto size = static_cast<std::int32_t>(bytes.size());
  const char* marked = ucnv_detectUnicodeSignature(bytes.data(), size, &mark, &status);
  const std::string name(marked != nullptr   ? marked
                         : !encoding.empty() ? encoding
                         : is_utf8(bytes)    ? "UTF-8"
                                             : "Windows-1252");
  if (ucnv_compareNames(name.c_str(), "UTF-8") == 0)
    return {std::move(bytes.erase(0, mark)), "", std::size_t(mark)};
  const icu::UnicodeString text(bytes.data() + mark, size - mark, strict_converter(name).getAlias(), status);
  if (U_FAILURE(status)) throw Error(fmt::format("it holds bytes that are not {}", name));
  bytes.clear();
  return {text.toUTF8String(bytes), name, std::size_t(mark)};
}

std::string spliced(std::string_view bytes, const Decoded& decoded, std::span<const Splice> splices) {
  const bool plain = decoded.encoding.empty();
  const auto converter = strict_converter(plain ? "UTF-8" : decoded.encoding);
  const char *copied = bytes.data(), *source = copied + decoded.mark, *end = copied + bytes.size();
  std::size_t reached = 0;
  const auto source_of = [&](std::size_t offset) {
    if (plain) return bytes.data() + decoded.mark + offset;
    for (UErrorCode status = U_ZERO_ERROR; reached < offset && U_SUCCESS(status);) {
      const UChar32 point = ucnv_getNextUChar(converter.getAlias(), &source, end, &status);
      reached += U8_LENGTH(point);
    }
    return source;
  };
  std::string result;
  result.reserve(bytes.size());
  for (const Splice& splice : splices) {
    result.append(copied, source_of(splice.begin));
    result += plain ? splice.text : encoded(splice.text, decoded.encoding);
    copied = source_of(splice.end);
  }
  return result.append(copied, end);
}

}  // namespace oddnote::io
