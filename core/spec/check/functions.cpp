#include "core/source/text.h"
#include "core/spec/check/check.h"

namespace oplens::spec {

bool checkFunctionName(Definition& definition, const Word& name, StringRef kindName, FnKind kind,
                       ArrayRef<StringRef> known) {
  if (llvm::is_contained(known, *name)) return true;
  const Schema& schema = *definition.schema;
  const ScalarFn* upstream = findScalarFn(*name);
  std::string message;
  StringRef meant;
  if (kind == FnKind::Other || (schema.fork() && !upstream)) {
    message = formatted("'{0}' is not declared for {1}", *name, kindName);
    meant = nearMatch(*name, known).value_or("");
  } else if (!upstream) {
    message = formatted("there is no {0} function '{1}'", nameOf(kind), *name);
    meant = nearMatch(*name, known).value_or("");
  } else if (upstream->kind != kind) {
    message = formatted("'{0}' is a {1} function, but a {2} one is needed here", *name,
                        nameOf(upstream->kind), nameOf(kind));
  } else if (const StringRef renamed = upstream->nameIn(schema.release());
             llvm::is_contained(known, renamed)) {
    message = formatted("'{0}' has another name in {1}", *name, schema.describe());
    meant = renamed;
  } else if (schema.fork() && upstream->releases.contains(schema.release())) {
    message = formatted("this project's {0} functions do not include '{1}'", nameOf(kind), *name);
  } else {
    message = formatted("'{0}' is not in {1}; it is in {2}", *name, schema.describe(),
                        upstream->releases.describe());
  }
  definition.report(FaultKind::UnknownFn, name, std::move(message)).suggest(meant);
  return false;
}

}  // namespace oplens::spec
