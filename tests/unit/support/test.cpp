#include "test.h"

#include <check.h>
#include <sys/resource.h>

#include <cstdio>
#include <cstdlib>
#include <exception>

#include "os/text.h"

#undef fail

namespace fabric::test {
namespace {

// Check has no verdict for a skip, so one travels from the forked case as a marked failure.
constexpr std::string_view kSkipMark = "SKIP ";

Case* first_case = nullptr;
Case** last_link = &first_case;
const Case* running_case = nullptr;

struct Verdict {
  const char* file;
  int line;
  std::string message;
};

// A verdict unwinds the case before it ends it, so that temporary trees are removed.
void run_case(int /*iteration*/) {
  Verdict verdict{running_case->file, running_case->line, ""};
  try {
    running_case->body();
    return;
  } catch (const Verdict& thrown) {
    verdict = thrown;
  } catch (const std::exception& error) {
    verdict.message = std::string("unexpected exception: ") + error.what();
  }
  ck_abort_msg("%s%s:%d", printable(verdict.message).substr(0, 3000).append(" at ").c_str(),
               verdict.file, verdict.line);
}

void report(int number, const Case& test) {
  running_case = &test;
  const TTest entry = {test.name, run_case, test.file, test.line};
  TCase* tcase = tcase_create(test.name);
  tcase_set_timeout(tcase, 1200);
  tcase_add_test(tcase, &entry);
  Suite* suite = suite_create(test.file);
  suite_add_tcase(suite, tcase);
  SRunner* runner = srunner_create(suite);
  srunner_run_all(runner, CK_SILENT);

  TestResult** results = srunner_results(runner);
  const std::string_view message = tr_msg(results[0]);
  if (tr_rtype(results[0]) == CK_PASS) {
    printf("ok %d - %s\n", number, test.name);
  } else if (message.starts_with(kSkipMark)) {
    printf("ok %d - %s # %s\n", number, test.name, tr_msg(results[0]));
  } else {
    printf("not ok %d - %s: %s\n", number, test.name, tr_msg(results[0]));
  }
  fflush(stdout);
  free(results);
  srunner_free(runner);
}

}  // namespace

Case::Case(const char* case_name, void (*case_body)(), const char* case_file,
           int case_line) noexcept
    : name(case_name), body(case_body), file(case_file), line(case_line) {
  *last_link = this;
  last_link = &next;
}

void fail(const char* file, int line, const std::string& message) {
  throw Verdict{file, line, message};
}

void skip(const std::string& reason) {
  fail(running_case->file, running_case->line, std::string(kSkipMark) + reason);
}

unsigned rounds(unsigned usual) { return getenv("FEW_ROUNDS") != nullptr ? usual / 6 : usual; }

std::string error_of(const std::function<void()>& body) {
  try {
    body();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "(nothing was thrown)";
}

void expect_contains(const char* file, int line, std::string_view text, std::string_view part) {
  if (text.find(part) == text.npos) fail(file, line, show(text) + " lacks " + show(part));
}

}  // namespace fabric::test

// An argument runs only the cases whose names contain it. The TAP lines carry the verdict.
int main(int argc, char** argv) {
  // contrib/test-all builds at a low priority, but some cases have deadlines.
  setpriority(PRIO_PROCESS, 0, 0);
  int count = 0;
  for (const auto* test = fabric::test::first_case; test != nullptr; test = test->next) {
    if (argc < 2 || std::string_view(test->name).find(argv[1]) != std::string_view::npos) {
      fabric::test::report(++count, *test);
    }
  }
  printf("1..%d\n", count);
  return 0;
}
