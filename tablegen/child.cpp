#include "tablegen/child.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <utility>

#include <llvm/Support/Errno.h>

namespace oplens::tablegen {
namespace {

constexpr rlim_t kMaxAddedMemory = rlim_t{2} << 30;
/// Only for a child that is stuck without using the processor.
constexpr unsigned kMaxWallSeconds = 300;

void confine() {
  // The parent's streams may carry a protocol, and what it has buffered must not be printed twice.
  const int nowhere = open("/dev/null", O_RDWR);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere, stream);
  // It runs before the parent's destructors, which would wait for threads that are not here.
  std::atexit([] { _exit(EXIT_FAILURE); });

  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  for (const int number : {SIGPROF, SIGALRM}) std::signal(number, SIG_DFL);
  alarm(kMaxWallSeconds);

  const rlimit noCore{0, 0};
  setrlimit(RLIMIT_CORE, &noCore);
  rlim_t pages = 0;
  if (std::ifstream("/proc/self/statm") >> pages) {
    const rlim_t most = pages * getpagesize() + kMaxAddedMemory;
    const rlimit memory{most, most};
    setrlimit(RLIMIT_AS, &memory);
  }
}

}  // namespace

/// Shared by both processes. Only the pages that are written take memory.
struct Child::Mailbox {
  bool isFinished;
  size_t size;
  char bytes[size_t{64} << 20];
};

void Child::Channel::post(StringRef message) const {
  Mailbox& mailbox = *child_.mailbox_;
  if (message.size() > sizeof mailbox.bytes) _exit(EXIT_FAILURE);
  std::memcpy(mailbox.bytes, message.data(), message.size());
  mailbox.size = message.size();
}

void Child::Channel::allow(std::chrono::milliseconds time) {
  const itimerval timer{.it_value = {time.count() / 1000, time.count() % 1000 * 1000}};
  setitimer(ITIMER_PROF, &timer, nullptr);
}

Child::Child(function_ref<void(const Channel&)> work) {
  void* memory = mmap(nullptr, sizeof(Mailbox), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) return;
  mailbox_ = static_cast<Mailbox*>(memory);
  id_ = fork();
  if (id_ != 0) return;
  try {
    confine();
    work(Channel(*this));
  } catch (...) {
    _exit(EXIT_FAILURE);
  }
  mailbox_->isFinished = true;
  _exit(EXIT_SUCCESS);
}

Child::~Child() {
  if (id_ > 0 && kill(id_, SIGKILL) == 0) wait();
  if (mailbox_ != nullptr) munmap(mailbox_, sizeof(Mailbox));
}

Child::Outcome Child::wait() {
  if (id_ < 0) return {Ending::Prevented};
  int status = 0;
  llvm::sys::RetryAfterSignal(-1, waitpid, std::exchange(id_, -1), &status, 0);
  Outcome outcome{mailbox_->isFinished ? Ending::Finished : Ending::Crashed,
                  std::string(mailbox_->bytes, mailbox_->size)};
  if (mailbox_->isFinished || !WIFSIGNALED(status)) return outcome;
  if (WTERMSIG(status) == SIGPROF) outcome.ending = Ending::TimedOut;
  if (llvm::is_contained({SIGALRM, SIGHUP, SIGINT, SIGKILL, SIGTERM}, WTERMSIG(status))) {
    outcome.ending = Ending::Prevented;
  }
  return outcome;
}

}  // namespace oplens::tablegen
