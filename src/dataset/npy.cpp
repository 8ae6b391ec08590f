#include "dataset/npy.hpp"

#include <fmt/format.h>

#include <bit>
#include <charconv>
#include <cmath>
#include <vector>

#include "core/parallel.hpp"
#include "io/text.hpp"
#include "oddnote/error.hpp"

namespace oddnote::dataset {
namespace {

struct NumberType {
  char kind;  // f, i, u or b
  std::size_t size;
  bool big_endian;
};

std::uint64_t unsigned_at(const char* bytes, std::size_t size, bool big_endian) {
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < size; ++i)
    bits = bits << 8 | static_cast<unsigned char>(bytes[big_endian ? i : size - 1 - i]);
  return bits;
}

double half_value(std::uint64_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31), fraction = static_cast<int>(bits & 1023);
  if (exponent == 31) return NAN;
  const double size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
  return bits >> 15 != 0 ? -size : size;
}

double value_at(const char* bytes, const NumberType& type) {
  const std::uint64_t bits = unsigned_at(bytes, type.size, type.big_endian);
  const std::size_t spare = 64 - 8 * type.size;
  if (type.kind == 'i') return static_cast<double>(static_cast<std::int64_t>(bits << spare) >> spare);
  if (type.kind != 'f') return static_cast<double>(bits);
  if (type.size == 2) return half_value(bits);
  return type.size == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                        : std::bit_cast<double>(bits);
}

// The header is a Python dictionary; this gives the text that follows a key.
std::string_view after_key(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) throw Error(fmt::format("the array's header has no '{}'", key));
  return io::trim(header.substr(colon + 1));
}

NumberType number_type(std::string_view text) {
  // For instance '<f4', quotes included.
  if (text.size() >= 5 && text[4] == text[0] &&
      std::string_view("fiub").find(text[2]) != std::string_view::npos &&
      std::string_view(text[2] == 'f' ? "248" : "1248").find(text[3]) != std::string_view::npos) {
    return {text[2], static_cast<std::size_t>(text[3] - '0'), text[1] == '>'};
  }
  throw Error("the array does not hold plain numbers; save it with dtype float32");
}

std::vector<std::size_t> array_shape(std::string_view text) {
  text = text.substr(0, text.find(')'));
  std::vector<std::size_t> shape;
  for (std::size_t at = 0; (at = text.find_first_of("0123456789", at)) != std::string_view::npos;) {
    at = std::from_chars(text.data() + at, text.data() + text.size(), shape.emplace_back()).ptr - text.data();
  }
  return shape;
}

}  // namespace

Matrix parse_npy(std::string_view bytes) {
  if (bytes.size() < 12 || !bytes.starts_with(kNpyMagic)) throw Error("it is not a NumPy .npy file");
  const std::size_t length_size = bytes[6] == 1 ? 2 : 4;
  const std::string_view header = bytes.substr(8 + length_size, unsigned_at(&bytes[8], length_size, false));
  const std::string_view data = bytes.substr(8 + length_size + header.size());

  const NumberType type = number_type(after_key(header, "descr"));
  const bool by_column = after_key(header, "fortran_order").starts_with("True");
  const auto shape = array_shape(after_key(header, "shape"));
  if (shape.size() != 2)
    throw Error(fmt::format("the array has {} dimensions, not rows and columns", shape.size()));
  if (shape[0] == 0 || shape[1] == 0) throw Error("the array is empty");
  if (shape[0] > data.size() / type.size / shape[1])
    throw Error(fmt::format("the file is cut short of its {} by {} numbers", shape[0], shape[1]));

  Matrix matrix(shape[0], shape[1]);
  parallel_for(matrix.rows, [&](std::size_t r) {
    for (std::size_t c = 0; c < matrix.columns; ++c) {
      const std::size_t place = by_column ? c * matrix.rows + r : r * matrix.columns + c;
      matrix(r, c) = as_feature(value_at(&data[type.size * place], type));
    }
  });
  return matrix;
}

}  // namespace oddnote::dataset
