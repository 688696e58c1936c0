// How each generation of the format spells things. `Schema` is built from these rows.
#pragma once

#include "core/spec/schema.h"

namespace oplens::spec {

struct Span {
  Generation first = Generation::Y2021;
  Generation last = Generation::Llvm15;

  constexpr bool contains(Generation generation) const {
    return first <= generation && generation <= last;
  }
};

struct KeyRow {
  Place place;
  Span span;
  Key key;
};

struct RoleRow {
  StringRef spelling;
  Span span;
  ArgKind kind;
  FnKind fnKind = FnKind::Other;
};

struct NameRow {
  StringRef name;
  Span span;
};

/// For each place, in the order in which OpDSL writes them.
ArrayRef<KeyRow> keyRows();
ArrayRef<RoleRow> roleRows();
ArrayRef<NameRow> interfaceRows();
ArrayRef<NameRow> flagRows();

/// One sentence each, for hovers and completion.
StringRef summaryOf(Field field, Place place);
StringRef summaryOf(ArgKind kind);

}  // namespace oplens::spec
