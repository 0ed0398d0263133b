#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "api/setup.h"
#include "cli/commands.h"

using namespace fabric;

int main(int argc, char** argv) {
  Console console = {.stream = stdout};
  console.terminal = isatty(STDOUT_FILENO) == 1;
  console.colour =
      console.terminal && from_c(getenv("NO_COLOR")).empty() && from_c(getenv("TERM")) != "dumb";
  const std::vector<std::string> words(argv + (argc > 0 ? 1 : 0), argv + argc);
  const int status = run_sfabric(words, console);

  const bool written =
      fwrite(console.out.data(), 1, console.out.size(), stdout) == console.out.size() &&
      fflush(stdout) == 0;
  if (!written) console.note(SystemError("write the output", errno).what());
  fputs(console.err.c_str(), stderr);
  if (written) return status;
  return words[0] == "check" || words[0] == "verify" ? kExitUnchecked : kExitFailure;
}
