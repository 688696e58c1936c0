#include "tablegen/read_units.h"

#include <ctime>
#include <deque>
#include <map>
#include <memory>
#include <utility>

#include <llvm/Support/Threading.h>

#include "tablegen/child.h"
#include "tablegen/ods/translate.h"
#include "tablegen/packing.h"
#include "tablegen/repairs.h"

namespace oplens::tablegen {
namespace {

/// After this many statements have killed a child, the rest of the unit is left out.
constexpr size_t kMaxCasualties = 2;
/// All the parses of one child together may take this many times the limit of one.
constexpr unsigned kTimeLimitsPerChild = 4;

/// `casualties` are the statements that killed an earlier child.
Reading readInChild(std::string text, ArrayRef<ParseError> casualties,
                    std::chrono::milliseconds timeLimit, const Child::Channel& channel) {
  Statements statements(std::move(text));
  Repairs repairs(statements);
  for (auto [count, casualty] : llvm::enumerate(casualties)) {
    ParseError error{statements.indexAt(casualty.offset), casualty.offset, casualty.message};
    if (count + 1 < kMaxCasualties) {
      repairs.drop(error);
    } else {
      repairs.dropTheRest(error);
    }
  }
  const auto postProgress = [&](const ParseError& where) {
    channel.post(Packer().number(where.offset).text(where.message).bytes);
  };
  const std::clock_t deadline = timeLimit.count() * kTimeLimitsPerChild * (CLOCKS_PER_SEC / 1000);
  for (;;) {
    Child::Channel::allow(timeLimit);
    const Parse parse(statements, repairs.preambles(), postProgress);
    if (const std::optional<ParseError>& error = parse.failure()) {
      if (std::clock() > deadline) {
        repairs.dropTheRest({error->statement, error->offset,
                             "there are too many errors, so the rest is left out"});
      } else if (repairs.repair(*error)) {
        continue;
      }
    }
    for (const ParseError& complaint : parse.complaints()) repairs.distrust(complaint);

    Child::Channel::allow(timeLimit * kTimeLimitsPerChild);
    Reading reading = ods::translate(parse.records(), statements.text(), [&](llvm::SMLoc location) {
      return parse.offsetOf(location);
    });
    const std::vector<bool> isUncertain = repairs.uncertainty();
    for (Definition& definition : reading.definitions) {
      definition.isUncertain = isUncertain[statements.indexAt(definition.nameRange.begin)];
    }
    llvm::append_range(reading.troubles, repairs.troubles());
    return reading;
  }
}

class UnitReader {
 public:
  UnitReader(ArrayRef<Unit> units, const ReadOptions& options)
      : units_(units), options_(options), readings_(units.size()) {}

  std::optional<std::vector<Reading>> read() {
    const size_t cores = llvm::hardware_concurrency().compute_thread_count();
    for (size_t next = 0; next < units_.size() || !running_.empty();) {
      if (next < units_.size() && running_.size() < cores) {
        start({next, units_[next].text()});
        ++next;
      } else if (!finishOldest()) {
        return std::nullopt;
      }
    }
    return std::move(readings_);
  }

 private:
  struct Job {
    size_t index;
    std::string text;
    size_t deaths = 0;
    std::unique_ptr<Child> child;
  };

  void start(Job job) {
    if (const auto kept = options_.recall ? options_.recall(job.text) : std::nullopt) {
      readings_[job.index] = Reading::unpack(*kept);
      return;
    }
    std::vector<ParseError> casualties;
    for (const auto& [place, message] : casualties_) {
      if (const auto offset = units_[job.index].offsetOf(place)) {
        casualties.push_back({.offset = *offset, .message = message});
      }
    }
    llvm::sort(casualties, [](const auto& a, const auto& b) { return a.offset < b.offset; });
    job.child = std::make_unique<Child>([&](const Child::Channel& channel) {
      channel.post(readInChild(job.text, casualties, options_.timeLimit, channel).pack());
    });
    running_.push_back(std::move(job));
  }

  bool finishOldest() {
    Job job = std::move(running_.front());
    running_.pop_front();
    Child::Outcome outcome = job.child->wait();
    if (outcome.ending == Child::Ending::Prevented) return false;
    if (outcome.ending != Child::Ending::Finished) {
      const Trouble death = causeOf(outcome);
      if (++job.deaths <= kMaxCasualties) {
        casualties_.try_emplace(units_[job.index].placeOf(death.offset), death.message);
        start(std::move(job));
        return true;
      }
      outcome.message = Reading{.troubles = {death}}.pack();
    }
    if (options_.keep) options_.keep(job.text, outcome.message);
    readings_[job.index] = Reading::unpack(outcome.message);
    return true;
  }

  static Trouble causeOf(const Child::Outcome& outcome) {
    Unpacker progress{outcome.message};
    Trouble death{static_cast<Offset>(progress.number()), progress.text().str(), /*isLoss=*/true};
    if (outcome.ending == Child::Ending::TimedOut) {
      death.message = "TableGen does not finish this statement in time";
    } else if (death.message.empty()) {
      death.message = "TableGen crashes, or runs out of memory, in this statement";
    }
    return death;
  }

  ArrayRef<Unit> units_;
  const ReadOptions& options_;
  std::vector<Reading> readings_;
  std::deque<Job> running_;
  /// Shared by all units, so that a file which many of them include costs its time once.
  std::map<Place, std::string> casualties_;
};

}  // namespace

std::optional<std::vector<Reading>> readUnits(ArrayRef<Unit> units, const ReadOptions& options) {
  return UnitReader(units, options).read();
}

}  // namespace oplens::tablegen
