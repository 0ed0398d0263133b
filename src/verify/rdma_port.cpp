#include "verify/rdma_port.h"

#include <algorithm>
#include <thread>

namespace fabric {

// verbs.h hides some of these functions behind macros of the same name.
#define VERBS(name) verbs_.function<decltype(::name)>(#name)

namespace {

using std::chrono::steady_clock;

constexpr size_t kWriteSize = 128 << 10;
constexpr uint32_t kWritesInFlight = 16;
constexpr std::chrono::milliseconds kMeasuringTime{50};
constexpr std::chrono::seconds kLongestWrite{10};

template <typename Object>
Object* made(Object* object, const char* action) {
  check_call(object != nullptr ? 0 : -1, action);
  return object;
}

void require_done(int code, const char* action) {
  if (code != 0) throw SystemError(action, code > 0 ? code : errno);
}

}  // namespace

RdmaEndpoint::RdmaEndpoint(const Library& verbs, const RdmaDevice& device, const RdmaPort& port,
                           const std::string& seed)
    : verbs_(verbs),
      port_(port.number),
      gid_index_(port.gid_index.value_or(0)),
      seed_(seed),
      buffer_(test_pattern(seed, kWriteSize)) {
  buffer_.resize(kWriteSize * (1 + kNeighbours));
  ibv_device** entry = made(VERBS(ibv_get_device_list)(nullptr), "list the RDMA devices");
  while (*entry != nullptr && device.name != (*entry)->name) ++entry;
  if (*entry == nullptr) throw Error("libibverbs does not list it, or has no provider for it");
  ibv_context* context = made(VERBS(ibv_open_device)(*entry), "open it");
  require_done(
      VERBS(ibv_query_port)(context, port_, reinterpret_cast<_compat_ibv_port_attr*>(&attributes_)),
      "query it");
  require_done(VERBS(ibv_query_gid)(context, port_, gid_index_, &gid_), "read its GID");
  ibv_pd* domain = made(VERBS(ibv_alloc_pd)(context), "make a protection domain");
  memory_ = made(VERBS(ibv_reg_mr)(domain, buffer_.data(), buffer_.size(),
                                   IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE),
                 "register memory, which needs `ulimit -l`");
  for (Link& link : links_) {
    link.outward = make_queue_pair(domain);
    link.inward = make_queue_pair(domain);
  }
}

ibv_qp* RdmaEndpoint::make_queue_pair(ibv_pd* domain) {
  ibv_cq* completions =
      made(VERBS(ibv_create_cq)(domain->context, kWritesInFlight, nullptr, nullptr, 0),
           "make a completion queue");
  ibv_qp_init_attr shape = {.send_cq = completions,
                            .recv_cq = completions,
                            .cap = {.max_send_wr = kWritesInFlight,
                                    .max_recv_wr = 1,
                                    .max_send_sge = 1,
                                    .max_recv_sge = 1},
                            .qp_type = IBV_QPT_RC,
                            .sq_sig_all = 1};
  ibv_qp* pair = made(VERBS(ibv_create_qp)(domain, &shape), "make a queue pair");
  ibv_qp_attr state = {
      .qp_state = IBV_QPS_INIT, .qp_access_flags = IBV_ACCESS_REMOTE_WRITE, .port_num = port_};
  require_done(
      VERBS(ibv_modify_qp)(pair, &state,
                           IBV_QP_STATE | IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_ACCESS_FLAGS),
      "prepare a queue pair");
  return pair;
}

Message RdmaEndpoint::address() const {
  Message address = {{"lid", attributes_.lid},
                     {"mtu", static_cast<int>(attributes_.active_mtu)},
                     {"gid", std::to_array(gid_.raw)},
                     {"key", memory_->rkey},
                     {"memory", reinterpret_cast<uintptr_t>(buffer_.data())},
                     {"seed", seed_}};
  for (const Link& link : links_) {
    address["outward"].push_back(link.outward->qp_num);
    address["inward"].push_back(link.inward->qp_num);
  }
  return address;
}

void RdmaEndpoint::join_queue_pair(ibv_qp* own, const Message& peer, uint32_t peer_number) {
  ibv_qp_attr state = {
      .qp_state = IBV_QPS_RTR,
      .path_mtu = std::min(attributes_.active_mtu, static_cast<ibv_mtu>(peer.at("mtu").get<int>())),
      .dest_qp_num = peer_number,
      .ah_attr = {.grh = {.sgid_index = gid_index_, .hop_limit = 64},
                  .dlid = peer.at("lid").get<uint16_t>(),
                  .is_global = attributes_.link_layer == IBV_LINK_LAYER_ETHERNET ||
                               (attributes_.flags & IBV_QPF_GRH_REQUIRED) != 0,
                  .port_num = port_},
      .max_rd_atomic = 1,
      .max_dest_rd_atomic = 1,
      .min_rnr_timer = 12,
      .timeout = 17,  // half a second
      .retry_cnt = 5,
      .rnr_retry = 5};
  std::ranges::copy(peer.at("gid").get<std::array<uint8_t, sizeof(ibv_gid)>>(),
                    state.ah_attr.grh.dgid.raw);
  require_done(
      VERBS(ibv_modify_qp)(own, &state,
                           IBV_QP_STATE | IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN |
                               IBV_QP_RQ_PSN | IBV_QP_MAX_DEST_RD_ATOMIC | IBV_QP_MIN_RNR_TIMER),
      "find the way to the other port");
  state.qp_state = IBV_QPS_RTS;
  require_done(VERBS(ibv_modify_qp)(own, &state,
                                    IBV_QP_STATE | IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT |
                                        IBV_QP_RNR_RETRY | IBV_QP_SQ_PSN | IBV_QP_MAX_QP_RD_ATOMIC),
               "start a queue pair");
}

void RdmaEndpoint::aim(size_t neighbour, const Message& target) {
  Link& link = links_.at(neighbour);
  link.remote_address = target.at("memory").get<uint64_t>() + (1 + neighbour) * kWriteSize;
  link.remote_key = target.at("key");
  join_queue_pair(link.outward, target, target.at("inward").at(neighbour));
}

void RdmaEndpoint::accept(size_t neighbour, const Message& source) {
  Link& link = links_.at(neighbour);
  link.source_seed = source.at("seed");
  join_queue_pair(link.inward, source, source.at("outward").at(neighbour));
}

void RdmaEndpoint::start_write(size_t neighbour) {
  const Link& link = links_.at(neighbour);
  ibv_sge bytes = {.addr = reinterpret_cast<uintptr_t>(buffer_.data()),
                   .length = kWriteSize,
                   .lkey = memory_->lkey};
  ibv_send_wr request = {};
  request.sg_list = &bytes;
  request.num_sge = 1;
  request.opcode = IBV_WR_RDMA_WRITE;
  request.wr.rdma = {.remote_addr = link.remote_address, .rkey = link.remote_key};
  ibv_send_wr* refused = nullptr;
  require_done(ibv_post_send(link.outward, &request, &refused), "start a write");
}

void RdmaEndpoint::finish_write(size_t neighbour, steady_clock::time_point deadline) {
  ibv_wc completion = {};
  while (check_call(ibv_poll_cq(links_.at(neighbour).outward->send_cq, 1, &completion),
                    "wait for a write") == 0) {
    if (steady_clock::now() > deadline) throw Error("the write was not acknowledged");
    std::this_thread::yield();
  }
  if (completion.status != IBV_WC_SUCCESS) throw Error(VERBS(ibv_wc_status_str)(completion.status));
}

double RdmaEndpoint::measure(size_t neighbour) {
  const auto start = steady_clock::now();
  size_t started = 0;
  size_t finished = 0;
  do {
    while (started - finished < kWritesInFlight &&
           (started == 0 || steady_clock::now() - start < kMeasuringTime)) {
      start_write(neighbour);
      ++started;
    }
    finish_write(neighbour, start + kLongestWrite);
  } while (++finished < started || steady_clock::now() - start < kMeasuringTime);
  const std::chrono::duration<double, std::nano> time = steady_clock::now() - start;
  return 8.0 * kWriteSize * finished / time.count();
}

bool RdmaEndpoint::has_bytes_of(size_t neighbour) const {
  return buffer_.compare((1 + neighbour) * kWriteSize, kWriteSize,
                         test_pattern(links_.at(neighbour).source_seed, kWriteSize)) == 0;
}

#undef VERBS

}  // namespace fabric
