// The input is a stored record without its checksum, which is added here so that the fuzzer gets
// past it. The record's tag picks the decoder.
#include "os/wire.h"

#include "channels/events.h"
#include "channels/grant.h"
#include "config/config.h"
#include "config/node_settings.h"
#include "fuzz.h"
#include "node/daemon_outcome.h"
#include "registration/node_memory.h"
#include "status/history_format.h"
#include "status/status_files.h"
#include "view/pair_table.h"

namespace fabric::fuzz {
namespace {

std::string with_checksum(std::string_view bytes) {
  const auto last = static_cast<uint8_t>(bytes.back());
  return WireWriter({bytes.substr(0, bytes.size() - 1), last, ""}, last).finish();
}

void check_grant(const std::string& bytes) {
  const Grant grant = Grant::decode(bytes);
  require(grant.encode() == bytes, "a Grant has one encoding");
  for (const Channel channel : grant.channels_on("n1")) {
    require(channel != kNoChannel && channel < kLargestChannelCount, "a channel can exist");
  }
}

void check_settings(const std::string& bytes) {
  const std::string again = NodeSettings::decode(bytes).encode();
  require(NodeSettings::decode(again).encode() == again, "settings read back");
}

void check_device_table(const std::string& bytes) {
  const DeviceTable table = DeviceTable::decode(bytes);
  require(table.encode() == bytes, "a device table has one encoding");
  for (const Device* device : table.devices_for({0, 1})) {
    require(device < table.devices.data() + table.devices.size(),
            "a unit's device is in the table");
  }
}

void check_journal_batch(const std::string& bytes) {
  const auto rewritten = [](const std::string& batch) {
    EventList events;
    events.add_encoded(batch);
    return events.encode();
  };
  const std::string again = rewritten(bytes);
  require(again.size() == bytes.size() && rewritten(again) == again,
          "a batch of events reads back");
}

}  // namespace

void wire(std::string_view input) {
  if (input.empty()) return;
  const std::string bytes = with_checksum(input);
  if (input.starts_with("SFNS")) return check_settings(bytes);
  if (input.starts_with("SFDT")) return check_device_table(bytes);
  if (input.starts_with("SFJN")) return check_journal_batch(bytes);
  if (input.starts_with("SFGP")) return void(PairTable::decode(bytes).allowed({{0xc303, true}}));
  if (input.starts_with("SFDO")) return void(DaemonOutcome::decode(bytes));
  if (input.starts_with("SFST")) return void(ControllerStatus::decode(bytes));
  if (input.starts_with("SFLJ")) return void(decode_jobs(bytes, [](const JobEvent&) {}));
  if (input.starts_with("SFNF")) return void(decode_nodes(bytes));
  HistoryRecord record;
  if (parse_history_line(input, record)) return;
  // Any other tag tries the checks before the tag's, too.
  check_grant(input.starts_with("SFGR") ? bytes : std::string(input));
}

}  // namespace fabric::fuzz
