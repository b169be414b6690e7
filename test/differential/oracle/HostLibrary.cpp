//===- HostLibrary.cpp - Output, files, clocks and the heap ---------------===//
//
// The clocks replace the C library's. The other functions are reached through
// the linker's --wrap, so the oracle's own calls are left alone.
//
//===----------------------------------------------------------------------===//

#include "HostLibrary.h"
#include "Machine.h"
#include "Trace.h"
#include <cerrno>
#include <cstdio>
#include <ctime>
#include <ext/stdio_sync_filebuf.h>
#include <iostream>
#include <malloc.h>
#include <sys/time.h>

namespace oracle {

static ssize_t writeOutput(void * /*Cookie*/, const char *Text, size_t Size) {
  machine().print({Text, Size});
  return static_cast<ssize_t>(Size);
}

static ssize_t writeError(void * /*Cookie*/, const char * /*Text*/,
                          size_t Size) {
  trace::record("report", "on standard error");
  return static_cast<ssize_t>(Size);
}

static ssize_t writeFile(void * /*Cookie*/, const char *Text, size_t Size) {
  trace::print("file", {Text, Size});
  return static_cast<ssize_t>(Size);
}

static FILE *openUnbuffered(cookie_write_function_t *Write) {
  FILE *File = fopencookie(nullptr, "w", {nullptr, Write, nullptr, nullptr});
  std::setvbuf(File, nullptr, _IONBF, 0);
  return File;
}

void captureStandardStreams() {
  stdout = openUnbuffered(writeOutput);
  stderr = openUnbuffered(writeError);
  static __gnu_cxx::stdio_sync_filebuf<char> Output(stdout);
  std::cout.rdbuf(&Output);
}

/// Files exist in the trace alone, and there are no folders.
FILE *openFile(const char *Path, const char *Mode) asm("__wrap_fopen");
FILE *openFile(const char *Path, const char * /*Mode*/) {
  if (std::string_view(Path).find('/') != std::string_view::npos) {
    errno = ENOENT;
    return nullptr;
  }
  trace::record("file", std::string("opened ") + Path);
  return openUnbuffered(writeFile);
}

/// This is about no CUDA call, so it is output and not a report.
void printErrno(const char *Subject) asm("__wrap_perror");
void printErrno(const char *Subject) {
  std::printf("%s: %d\n", Subject, errno);
}

static long readClock() {
  const Machine &M = machine();
  const Operation *Callback = M.Work.running();
  const Instant Now = M.instant(Callback ? Callback->After : M.Work.awaited());
  if (!M.Options.HasKernelClock)
    trace::record("clock", Now.describe());
  return M.microseconds(Now);
}

constexpr long MicrosecondsPerSecond = 1'000'000;

clock_t processorTime() asm("clock");
clock_t processorTime() { return readClock(); }

int clockTime(clockid_t Clock, timespec *Time) asm("clock_gettime");
int clockTime(clockid_t /*Clock*/, timespec *Time) {
  const long Now = readClock();
  *Time = {Now / MicrosecondsPerSecond, Now % MicrosecondsPerSecond * 1000};
  return 0;
}

int timeOfDay(timeval *Time, void *Zone) asm("gettimeofday");
int timeOfDay(timeval *Time, void * /*Zone*/) {
  const long Now = readClock();
  *Time = {Now / MicrosecondsPerSecond, Now % MicrosecondsPerSecond};
  return 0;
}

// The edge of a profiler range is a clock read.
int pushRange(const char *Message) asm("nvtxRangePushA");
int pushRange(const char * /*Message*/) {
  readClock();
  return 0;
}

int popRange() asm("nvtxRangePop");
int popRange() { return pushRange(nullptr); }

/// The block is never handed out again, so a stale pointer finds poison.
void freeBlock(void *Address) asm("__wrap_free");
void freeBlock(void *Address) {
  if (Address)
    machine().release(Address, malloc_usable_size(Address));
}

void deleteObject(void *Address) asm("__wrap__ZdlPv");
void deleteObject(void *Address) { freeBlock(Address); }

void deleteSized(void *Address, size_t Size) asm("__wrap__ZdlPvm");
void deleteSized(void *Address, size_t /*Size*/) { freeBlock(Address); }

void deleteArray(void *Address) asm("__wrap__ZdaPv");
void deleteArray(void *Address) { freeBlock(Address); }

} // namespace oracle
