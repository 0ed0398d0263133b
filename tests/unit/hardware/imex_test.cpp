#include <cstdlib>

#include "machine.h"
#include "os/file.h"
#include "os/subprocess.h"
#include "report/features.h"

using namespace fabric;
using namespace fabric::test;

namespace {

constexpr const char* kUuid = "7c5f3a0e-11aa-4bbb-9ccc-0123456789ab";

struct Tools : TempTree {
  Tools() { setenv("PATH", root().c_str(), 1); }
  void install(const std::string& name, const std::string& script) const {
    file(name, "#!/bin/sh\nPATH=/usr/bin:/bin\n" + script + "\n");
    chmod(path(name).c_str(), 0755);
  }
};

std::optional<uint32_t> major_in(const std::string& devices) {
  const Machine machine;
  machine.file("proc/devices", devices);
  return machine.probe().imex.major;
}

}  // namespace

TEST(the_major_is_found_by_its_whole_name) {
  EXPECT_EQ(major_in("Character devices:\n234 nvidia-caps-imex-channels\n235 nvidia-caps\n"), 234);
  EXPECT_EQ(major_in("Character devices:\n508 nvidia-caps\n509 nvidia-caps-imex-channels\n"), 509);
  EXPECT(!major_in("Character devices:\n235 nvidia-caps\n236 nvidia-caps-imex-channels2\n"));
  EXPECT(!major_in("Character devices:\n\nBlock devices:\n7 nvidia-caps-imex-channels\n"));
}

TEST(driver_parameters_are_read) {
  const Machine machine;
  machine.add_imex_driver("DeviceFileMode: 438\nImexChannelCount: 64\nRmMsg: \"\"\n");
  const ImexParameters parameters = machine.probe().imex.parameters;
  EXPECT(parameters.channel_count == 64 && parameters.device_file_mode == 0666);
  EXPECT(!parameters.create_channel0);
  EXPECT_EQ(machine.features(), "imex");
}

TEST(a_clique_is_its_cluster_and_its_number) {
  const std::string line = kUuid + std::string(", 32766\n");
  EXPECT_EQ(parse_clique(line + line).id, kUuid + std::string(".32766"));
  EXPECT(parse_clique("8" + line.substr(1)).id != parse_clique(line).id);
  EXPECT(parse_clique(line + kUuid + ", 1\n").fault && parse_clique(line + "[N/A], [N/A]\n").fault);
  for (const char* none : {"", "[N/A], [N/A]\n", "00000000-0000-0000-0000-000000000000, 0\n",
                           "a&b|c, 1\n", "No devices were found\n"}) {
    EXPECT(parse_clique(none).id.empty() && !parse_clique(none).fault);
  }
}

TEST(the_programs_give_the_clique_and_readiness) {
  const Tools tools;
  tools.install("nvidia-smi", std::string("echo '") + kUuid + ", 7'");
  tools.install("nvidia-imex-ctl", "[ \"$*\" = -q ] && echo READY");
  EXPECT_EQ(features_of({.imex = {.major = 234, .status = ask_imex_tools()}}, {}),
            {"imex", "imex_clique_" + std::string(kUuid) + ".7", "imex_ready"});

  tools.install("nvidia-imex-ctl", "echo NOT READY");
  EXPECT_EQ(ask_imex_tools().unready_reason, "the daemon answers \"NOT READY\"");
  tools.install("nvidia-imex-ctl", "echo READY; exit 255");
  EXPECT_EQ(ask_imex_tools().unready_reason, "nvidia-imex-ctl exited with status 255");
}

TEST(programs_that_hang_or_flood_are_ended_with_their_children) {
  const Tools tools;
  tools.install("nvidia-smi", "exec yes");
  tools.install("nvidia-imex-ctl",
                "trap '' TERM; sleep 60 & echo $! >" + tools.path("pid") + "; wait");
  const ImexStatus status = ask_imex_tools(std::chrono::milliseconds(4000));
  EXPECT_EQ(status.clique.reason, "nvidia-smi did not answer within 4000 ms");
  EXPECT(status.clique.fault && status.daemon_hangs && status.ready == false);

  const std::string stat_path =
      "proc/" + SysDir::open_root().text(tools.path("pid")).value() + "/stat";
  const auto sleeps = [&] {
    return SysDir::open_root().text(stat_path).value_or("").find("(sleep) S") != std::string::npos;
  };
  EXPECT(!sleeps());
}

TEST(a_missing_program_is_a_reason_and_not_an_error) {
  const ProgramResult result = run_programs({{"sfabric-test-absent"}}, std::chrono::seconds(5))[0];
  EXPECT_EQ(result.failure, "sfabric-test-absent is not installed");
}

TEST(no_program_runs_under_a_sysroot) {
  const Tools tools;
  tools.install("nvidia-smi", "touch " + tools.path("ran"));
  const Machine machine;
  machine.add_imex_driver();
  for (const char* command : {"probe", "features", "gres", "check", "capture"}) {
    EXPECT_EQ(machine.run({command}).status, 0);
  }
  EXPECT(!read_file(tools.path("ran"), 1));
}
