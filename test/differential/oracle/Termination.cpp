//===- Termination.cpp - The ways in which a program ends -----------------===//
//
// One executable holds many programs, and the server constructs the globals of
// all. A run destroys only those of its own program.
//
//===----------------------------------------------------------------------===//

#include "Termination.h"
#include "Machine.h"
#include "Trace.h"
#include <cxxabi.h>
#include <exception>
#include <typeinfo>

namespace oracle {

namespace {
struct ExitHandler {
  int Program;
  std::function<void()> Run;
};
} // namespace

static std::vector<ExitHandler> ExitHandlers;
static int CurrentProgram = NoProgram;

int enterProgram(int Number) { return CurrentProgram = Number; }

int addDestructor(void (*Destroy)(void *), void *Object,
                  void *Library) asm("__wrap___cxa_atexit");
int addDestructor(void (*Destroy)(void *), void *Object, void * /*Library*/) {
  ExitHandlers.push_back({CurrentProgram, [=] { Destroy(Object); }});
  return 0;
}

int addExitHandler(void (*Handler)()) asm("__wrap_atexit");
int addExitHandler(void (*Handler)()) {
  ExitHandlers.push_back({CurrentProgram, Handler});
  return 0;
}

[[noreturn]] void exitProgram(int Status) asm("__wrap_exit");
void exitProgram(int Status) {
  trace::record("leaving", "through exit handlers");
  while (!ExitHandlers.empty()) {
    const ExitHandler Last = std::move(ExitHandlers.back());
    ExitHandlers.pop_back();
    if (Last.Program == CurrentProgram)
      Last.Run();
  }
  machine().exit(std::to_string(Status));
}

[[noreturn]] void abortProgram() asm("__wrap_abort");
void abortProgram() { machine().exit("by abort"); }

[[noreturn]] static void endByException() {
  const std::string Type = abi::__cxa_demangle(
      abi::__cxa_current_exception_type()->name(), nullptr, nullptr, nullptr);
  // Each version of a program has a namespace of its own.
  machine().exit("by an uncaught " + Type.substr(Type.rfind(':') + 1));
}

void runToEnd(int Number, EntryPoint Main, int Argc, char **Argv) {
  enterProgram(Number);
  std::set_terminate(endByException);
  exitProgram(Main(Argc, Argv));
}

} // namespace oracle
