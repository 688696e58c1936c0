#include <llvm/ADT/StringExtras.h>

#include "core/ir/lit/expectations.h"
#include "core/source/text.h"
#include "linter/rules/lit/running_test.h"

namespace oplens::linter {
namespace {

bool mayVerifyDiagnostics(const ir::lit::Command& command) {
  return isOpaque(command) || llvm::any_of(command.words, [](StringRef word) {
           return word.contains("-verify-diagnostics") || word.ltrim('-') == "verify" ||
                  (word.starts_with("%") && ir::lit::hasUnknownSubstitution(word));
         });
}

/// Only where one command reads the file, and is meant to succeed.
void offerToVerify(const ir::lit::Script& script, StringRef text, Diagnostic& found) {
  SmallVector<const ir::lit::Command*, 1> readers;
  for (const ir::lit::Command& command : script.commands()) {
    if (command.call().empty() || ir::lit::namesFileCheck(command.call().front())) continue;
    if (llvm::is_contained(command.words, "%s")) readers.push_back(&command);
  }
  if (readers.size() != 1 || readers[0]->mustFail()) return;
  const std::string& program = readers[0]->call().front();
  const size_t at = readers[0]->lines.in(text).find(program + " ");
  if (!StringRef(program).ends_with("-opt") || at == StringRef::npos) return;
  found.fix(Safety::Unsafe, "Add '--verify-diagnostics' to the RUN line",
            Edit::insert(readers[0]->lines.begin + at + program.size(), " --verify-diagnostics"));
}

void reportMissingFlag(const IrContext& context, ArrayRef<ir::lit::Expectation> expectations,
                       Reporter& out) {
  const ir::lit::Script& script = context.test.script();
  if (expectations.empty() || llvm::any_of(script.commands(), mayVerifyDiagnostics)) return;
  Diagnostic& found =
      out.report(expectations.front().keyword,
                 "{0} never verified, since no RUN line has '--verify-diagnostics'",
                 expectations.size() == 1
                     ? "this expectation is"
                     : formatted("the {0} expectations of this file are", expectations.size()));
  offerToVerify(script, context.file.text(), found);
}

void reportRespelled(StringRef written, StringRef meant, StringRef text, Reporter& out) {
  const Range range = Range::of(written, text);
  out.report(range, "'--verify-diagnostics' does not read '{0}'; did you mean '{1}'?", written,
             meant)
      .fix(Safety::Unsafe, formatted("Write '{0}'", meant), Edit::replace(range, meant));
}

/// For a comment that is no expectation, but goes on as one does.
void checkKeyword(StringRef comment, StringRef text, Reporter& out) {
  const StringRef body = ir::lit::bodyOf(comment);
  if (!body.contains("{{")) return;
  const StringRef written = body.take_front(body.find_first_of("@{")).rtrim();
  StringRef word = written.rtrim(": ");
  const bool isRegex = word.consume_back("-re");
  if (word.size() < 10 || word.size() > 20) return;
  std::optional<StringRef> meant = nearMatch(word, ir::lit::expectationKeywords());
  for (const StringRef keyword : ir::lit::expectationKeywords()) {
    if (!meant && keyword.starts_with(word)) meant = keyword;
  }
  if (meant) reportRespelled(written, meant->str() + (isRegex ? "-re" : ""), text, out);
}

void checkPlaceAndMessage(const ir::lit::Expectation& expectation, StringRef text, Reporter& out) {
  const StringRef place = expectation.place.in(text);
  const StringRef message = expectation.message.in(text);
  const StringRef where = place.substr(1);
  const bool isDistance = where.size() > 1 && where.find_first_of("+-") == 0 &&
                          llvm::all_of(where.drop_front(), llvm::isDigit);
  const StringRef names[] = {"@above", "@below", "@unknown"};
  // Without a message it is prose about an expectation.
  if (message.empty()) return;
  if (!place.empty() && !isDistance && !llvm::is_contained(names, place)) {
    if (const std::optional<StringRef> meant = nearMatch(place, names)) {
      return reportRespelled(place, *meant, text, out);
    }
    out.report(expectation.place,
               "'--verify-diagnostics' reads only '@+N', '@-N', '@above', '@below' or '@unknown'");
  } else if (!message.starts_with("{{") || !message.ends_with("}}")) {
    out.report(expectation.message,
               "'--verify-diagnostics' reads only a message in '{{...}}' that ends the line");
  }
}

void checkExpectations(const IrContext& context, Reporter& out) {
  const StringRef text = context.file.text();
  const std::vector<ir::lit::Expectation> expectations =
      ir::lit::readExpectations(text, context.file.comments());
  reportMissingFlag(context, expectations, out);
  auto next = expectations.begin();
  for (const Range comment : context.file.comments()) {
    if (next != expectations.end() && next->comment == comment) {
      checkPlaceAndMessage(*next++, text, out);
    } else {
      checkKeyword(comment.in(text), text, out);
    }
  }
}

}  // namespace

extern const Rule kUnverifiedExpectation{
    .name = "unverified-expectation",
    .severity = Severity::Warning,
    .summary = "Nothing verifies an `expected-error`, `-warning`, `-note` or `-remark` comment.",
    .why =
        "These comments count only under `--verify-diagnostics`, and only if they are spelled "
        "exactly. A missing flag is reported once for the file.",
    .fix =
        "Adds the flag if one command reads the file, or mends the spelling. It is unsafe, since "
        "the expectation may fail once it is read.",
    .bad = R"(// RUN: acme-opt %s
// expected-remark @below {{is never called}}
func.func private @f()
)",
    .good = R"(// RUN: acme-opt --verify-diagnostics %s
// expected-remark @below {{is never called}}
func.func private @f()
)",
    .checkIr = inRunningTest<checkExpectations>,
};

}  // namespace oplens::linter
