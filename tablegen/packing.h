// Texts and numbers as one string of bytes, to pass between processes and to keep in the cache.
#pragma once

#include <cstdint>
#include <string>

#include "core/source/basics.h"

namespace oplens::tablegen {

struct Packer {
  std::string bytes;

  Packer& number(uint64_t value) {
    bytes += std::to_string(value) + ' ';
    return *this;
  }
  Packer& text(StringRef value) {
    number(value.size()).bytes += value;
    return *this;
  }
};

/// Past the end it gives zeros and empty texts.
struct Unpacker {
  StringRef rest;

  uint64_t number() {
    uint64_t value = 0;
    rest.consumeInteger(10, value);
    rest = rest.substr(1);
    return value;
  }
  bool flag() { return number() != 0; }
  StringRef text() {
    const uint64_t size = number();
    const StringRef value = rest.take_front(size);
    rest = rest.substr(size);
    return value;
  }
};

}  // namespace oplens::tablegen
