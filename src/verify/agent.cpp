#include "verify/agent.h"

#include <sys/socket.h>
#include <sys/un.h>

#include <cstdlib>
#include <iostream>
#include <thread>

#include "inventory/imex_tools.h"
#include "os/file.h"
#include "verify/gpu_memory.h"
#include "verify/own_devices.h"
#include "verify/rdma_rails.h"

namespace fabric {
namespace {

// Its name is abstract, so there is no file.
class Meeting {
 public:
  explicit Meeting(const std::string& name)
      : socket_(check_call(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0), "make a socket")) {
    name.copy(address_.sun_path + 1, sizeof address_.sun_path - 1);
  }

  Fd host() {
    check_call(bind(socket_.get(), address(), sizeof address_), "name a socket");
    check_call(listen(socket_.get(), 1), "listen");
    while (true) {
      Fd guest(check_call(accept(socket_.get(), nullptr, nullptr), "wait for the job's step"));
      if (is_own_user(guest)) return guest;
    }
  }

  // The script may start a little after the step.
  Message visit() {
    for (int tries = 0; connect(socket_.get(), address(), sizeof address_) < 0; ++tries) {
      if (tries == 500) throw Error("the batch script did not start");
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    if (!is_own_user(socket_)) throw Error("another user answers for the batch script");
    std::string text(1 << 20, '\0');
    text.resize(check_call(read(socket_.get(), text.data(), text.size()), "ask the batch script"));
    return Message::parse(text);
  }

 private:
  const sockaddr* address() const { return reinterpret_cast<const sockaddr*>(&address_); }

  static bool is_own_user(const Fd& connection) {
    ucred peer = {};
    socklen_t size = sizeof peer;
    return getsockopt(connection.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
           peer.uid == getuid();
  }

  Fd socket_;
  sockaddr_un address_ = {.sun_family = AF_UNIX};
};

class Agent {
 public:
  Agent(const std::string& name, const std::string& node)
      : batch_script_(name), seed_(name + node) {}

  Message answer(const std::string& action, const Message& argument) {
    if (action == "look") return look(argument);
    if (action == "export") return gpu().export_memory(seed_);
    if (action == "open rails") return rails_.open(seed_);
    if (action == "connect rails") return rails_.connect(argument);
    if (action == "write") return rails_.write();
    if (action == "compare") return rails_.compare();
    if (action != "import" && action != "reach")
      throw Unavailable("this node's sfabric is of another release");
    Message results = Message::array();
    for (const Message& item : argument)
      results.push_back(action == "import" ? gpu().import_memory(item)
                                           : Message(try_to_reach(item)));
    return results;
  }

 private:
  GpuMemory& gpu() { return gpu_ ? *gpu_ : gpu_.emplace(); }

  Message look(const Message& argument) {
    Message seen = {
        {"pid", getpid()},
        {"channels", list_channels()},
        {"files", list_gres_files()},
        {"pairs", compare_with_pairs(argument.at("gpus"), argument.at("has_all_gpus"))}};
    if (argument.at("has_script")) seen["script_channels"] = batch_script_.visit();
    if (seen["channels"].is_null()) return seen;
    const ImexStatus status = ask_imex_tools();
    seen["clique"] = status.clique.id;
    seen["no_clique"] = status.clique.reason;
    seen["in_no_fabric"] = status.clique.reason == kNoFabricReason;
    seen["daemon"] = status.unready_reason;
    return seen;
  }

  Meeting batch_script_;
  std::string seed_;
  std::optional<GpuMemory> gpu_;
  RdmaRails rails_;
};

}  // namespace

void hold_job(const std::string& name) {
  const Fd agent = Meeting(name).host();
  write_all(agent, "the socket", to_line(list_channels()));
  read_all(agent, "the socket", 1);
}

void serve_as_agent(const std::string& name) {
  const char* node = getenv("SLURMD_NODENAME");
  if (node == nullptr) throw Error("only sfabric verify runs this, in its jobs");
  Agent agent(name, node);
  for (std::string line; std::getline(std::cin, line);) {
    const Message request = Message::parse(line);
    if (!request.at("nodes").contains(node)) continue;
    Message reply = {{"number", request.at("number")}};
    try {
      reply["answer"] = agent.answer(request.at("action"), request.at("nodes").at(node));
    } catch (const Unavailable& error) {
      reply["unavailable"] = error.what();
    } catch (const std::exception& error) {
      reply["failure"] = error.what();
    }
    std::cout << frame_reply(node, reply) << std::flush;
  }
}

}  // namespace fabric
