// Runs outside programs that may be missing, or hang.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <string>
#include <vector>

namespace fabric {

struct ProgramResult {
  std::string output;   // the start of its standard output
  std::string failure;  // empty if it ran and exited with 0
  bool timed_out = false;
};

// What becomes of a program's standard error.
enum class Errors { dropped, in_output };

// Empty if it is not installed.
std::string find_program(const std::string& name);

// Starts a program and does not wait. The descriptor, or else /dev/null, is its standard input and
// output. Throws Error.
pid_t start_program(const std::vector<std::string>& command, int descriptor = -1,
                    Errors errors = Errors::dropped);

// Runs the commands side by side, without a shell, and returns soon after the timeout at the
// latest. A program is looked for in the absolute folders of PATH, then in the system's.
std::vector<ProgramResult> run_programs(const std::vector<std::vector<std::string>>& commands,
                                        std::chrono::milliseconds timeout,
                                        Errors errors = Errors::dropped);

}  // namespace fabric
